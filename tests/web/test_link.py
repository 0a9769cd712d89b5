"""A link that misbehaves, against a scripted server."""

import pytest
from playwright.sync_api import expect

from tests.web.script import COMMITMENT, PATH, TOKEN, Script, game_where, offering, roster

BUSY = {"type": "error", "code": "unavailable", "message": "", "retry_after_ms": 3000}


@pytest.fixture(scope="module")
def game():
    return game_where(offering("take"))


def take(script, game):
    script.play({"kind": "take", "card": game.offers[0]["options"]["card"][0]}, 0, game.cards)
    return script.hear()


def test_a_join_whose_answer_is_lost_is_repeated_to_the_letter_after_a_reload(device, site):
    script = Script(device(), site)
    assert script.hear()["type"] == "peek"
    info = {**roster(1, "lobby"), "type": "table_info", "seats": 2, "commitment": COMMITMENT}
    script.send(info)
    script.sit("Bea")
    join = script.hear()
    assert script.sockets[0].url == site.replace("http", "ws") + PATH
    assert len(join["token"]) >= 32
    assert join["randomness"]["commitment"] == COMMITMENT
    assert join["randomness"]["value"] != join["token"]  # it is published with the result
    script.page.reload()
    assert script.hear() == join


def test_a_silent_link_is_pinged_then_replaced_and_the_move_is_sent_again(seated, game):
    script = seated(game)
    assert not script.stays_quiet(10_000)
    assert script.hear() == {"type": "ping"}
    act = take(script, game)
    assert not script.stays_quiet(8_300)
    script.sees(".banner", "link to the server is down")
    resume = script.hear()
    assert (resume["type"], resume["token"], resume["after"]) == ("resume", TOKEN, game.step)
    script.admit(game, after=game.step)
    assert script.hear() | {"id": 0} == act | {"id": 0}
    expect(script(".banner")).to_have_count(0)

    script.drop()
    assert not script.stays_quiet(300)
    assert script.hear()["type"] == "resume"
    script.admit(game, step=game.step + 1, events=[])
    assert script.stays_quiet(1000), "that move has landed"


@pytest.mark.slow
def test_it_backs_off_and_waits_as_long_as_it_is_told(seated, game):
    script = seated(game)
    for longest in (250, 500, 1000, 2000):
        script.drop()
        assert script.stays_quiet(longest // 2 - 2)
        assert not script.stays_quiet(longest // 2 + 3)
        resume = script.hear()
    script.send({**BUSY, "id": resume["id"]})
    assert script.stays_quiet(2990)
    assert not script.stays_quiet(20)
    assert script.hear() | {"id": 0} == resume | {"id": 0}
    script.admit(game, after=game.step)

    act = take(script, game)
    script.send({**BUSY, "id": act["id"]})
    assert script.stays_quiet(2990)
    assert not script.stays_quiet(20)
    assert script.hear() | {"id": 0} == act | {"id": 0}

    script.drop(4000)
    assert script.stays_quiet(20_000)
    script.press("Play here")
    assert script.hear()["type"] == "resume"


@pytest.mark.slow
def test_with_the_link_down_chat_and_leaving_are_refused_aloud(seated, game):
    script = seated(game)
    script.drop()
    script.say("anyone there?")
    script.sees(".notice", "That was not sent")
    expect(script(".talk input")).to_have_value("anyone there?")
    script.from_menu("Leave the table")
    script.press("Give up my seat")
    script.sees(".notice", "That was not sent")
    assert not script.stays_quiet(300)
    assert script.hear()["type"] == "resume"
    script.admit(game)
    assert script.stays_quiet(1000)
