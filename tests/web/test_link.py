"""A link that misbehaves, against a scripted server."""

import pytest
from playwright.sync_api import expect

from tests.web.script import (
    CODE,
    COMMITMENT,
    HELLO,
    PATH,
    TOKEN,
    Script,
    game_where,
    offering,
    roster,
)
from tests.web.served import stored

BUSY = {"type": "error", "code": "unavailable", "message": "", "retry_after_ms": 3000}


@pytest.fixture(scope="module")
def game():
    return game_where(offering("take"))


def same(one, other):
    return one | {"id": 0} == other | {"id": 0}


def hear_create(script):
    while (message := script.hear())["type"] != "create":
        pass
    return message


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
    assert same(script.hear(), join)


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
    assert same(script.hear(), act)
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
    assert same(script.hear(), resume)
    script.admit(game, after=game.step)

    act = take(script, game)
    script.send({**BUSY, "id": act["id"]})
    assert script.stays_quiet(2990)
    assert not script.stays_quiet(20)
    assert same(script.hear(), act)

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


@pytest.mark.slow
def test_giving_up_a_seat_that_has_moved_is_refused_and_does_not_happen_later(seated, game):
    script = seated(game)
    script.drop(4000)
    script.from_menu("Leave the table")
    script.press("Give up my seat")
    script.sees(".notice", "That was not done")
    script.press("Play here")
    assert script.hear()["type"] == "resume"
    script.admit(game)
    assert script.stays_quiet(1000)


@pytest.mark.slow
def test_a_request_that_dies_with_the_link_is_told_of(seated, game):
    script = seated(game)
    script.from_menu("Resign")
    script.press("I resign")
    assert script.hear()["type"] == "resign"
    script.drop()
    script.sees(".notice", "before the server answered")


@pytest.mark.slow
def test_a_new_game_that_waits_for_the_server_can_be_replaced_or_cancelled(device, site):
    script = Script(device(), site, "/")
    script.create("Ada", bots=1)
    hear_create(script)
    script.drop()
    script.sees(".banner", "You will be seated")
    script.create("Ada", bots=3)
    assert hear_create(script)["seats"] == 4
    script.drop()
    script.press("Cancel")
    expect(script(".banner")).to_have_count(0)
    assert script.stays_quiet(1000)


@pytest.mark.slow
def test_a_server_that_is_too_old_is_named_as_such(seated, game):
    script = seated(game)
    script.send({**HELLO, "features": ["create", "join"]})
    script.sees(".notice", "too old")


@pytest.mark.slow
def test_each_refused_line_of_chat_is_told_and_none_is_sent_later(seated, game):
    script = seated(game)
    script.say("one")
    script.say("two")
    one, _ = script.hear(), script.hear()
    script.send({**BUSY, "code": "rate_limited", "message": "Not so fast.", "id": one["id"]})
    script.sees(".notice", "Not so fast.")
    expect(script(".talk input")).to_have_value("one")
    assert script.stays_quiet(4000)


@pytest.mark.slow
def test_a_new_game_that_is_refused_says_why_in_the_servers_words(device, site):
    script = Script(device(), site, "/")
    script.create("Ada")
    refusal = {"type": "error", "code": "not_allowed", "reason": "banned", "message": "Banned."}
    script.send({**refusal, "id": hear_create(script)["id"]})
    script.sees(".notice", "Banned.")


@pytest.mark.slow
def test_each_bot_of_a_new_game_is_asked_for_again_after_an_outage(device, site, game):
    script = Script(device(), site, "/")
    script.create("Ada", bots=3)
    hear_create(script)
    script.admit(game, company=roster(1, "lobby") | {"seats": 4})
    asked = [script.hear() for _ in range(3)]
    script.send(*({**BUSY, "id": each["id"]} for each in asked))
    script.hesitate(3000)
    assert [script.hear()["type"] for _ in asked] == ["add_bot"] * 3


@pytest.mark.slow
def test_a_saved_seat_whose_table_is_gone_costs_only_one_guess(device, site):
    seats = {"/seats": [{"table": CODE, "token": TOKEN, "name": "Ada"}]}
    script = Script(device(**stored(site, **seats)), site, "/")

    def load():
        script.page.reload()
        script.sees("main", "New game")
        script.send({"type": "games", "games": [], "rivals": []})
        return [message for message in script.hear_all() if message["type"] == "peek"]

    (peek,) = load()
    script.send({"type": "error", "code": "no_such_table", "message": "", "id": peek["id"]})
    assert load() == []
    expect(script(".games li")).to_have_count(1)
