"""The page tells all that happens, in order and truly. The server is scripted."""

import re

import pytest
from playwright.sync_api import expect

from protocol.actions import all_actions
from tests.web.browser import LAPTOP
from tests.web.script import bot_game, game_where, offering, roster

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def opening():
    return game_where(offering("take"), 4)


def happen(script, game, *steps, **state):
    """Tells seat 0 of steps, each a list of events, that follow on from a game."""
    for step, events in enumerate(steps, game.step + 1):
        events = [{**event, "step": step} for event in events]
        script.send({**game.state(0), "step": step, "events": events, **state})


def took(seat, card="ring"):
    return {"kind": "took", "seat": seat, "card": card}


def theft(seat, owner):
    aim = {"seat": seat, "owner": owner, "safe": 0}
    return [
        {"kind": "safe_opened", **aim, "cubes": ["red"], "combination": ["red"]},
        {"kind": "stole", **aim, "card": "crown"},
        {"kind": "theft_ended", **aim, "taken": 1, "level": 0},
    ]


def by_the_clock(*events):
    return [{"kind": "timed_out", "seat": 0}, *events]


def test_the_news_is_in_order_with_what_concerns_you_marked_and_the_newest_in_view(seated, opening):
    script = seated(opening)
    listened = {"kind": "used", "seat": 1, "owner": 0, "safe": 0, "card": "stethoscope"}
    happen(script, opening, [took(0)], [took(3)], [listened], [took(2)], theft(1, 0))
    lines = script(".news p")
    expect(lines).to_contain_text(
        ["Dino takes", "Stethoscope", "Ciro takes", "Crown (20) from you"]
    )
    concerns = [line.get_attribute("data-concern") for line in lines.all()]
    assert concerns == [None, "yours", None, "loss"]
    expect(lines.last.locator(".person").first).to_have_text("Bea")
    expect(lines.last.locator(".cube")).to_have_attribute("data-colour", "red")

    later = [[took(2)]] * 30 + [[took(3, "painting")]]
    happen(script, opening, *[[]] * 5, *later)
    expect(lines.last).to_contain_text("Painting")
    expect(lines.last).to_be_in_viewport(ratio=0.95)


def test_a_theft_from_you_stays_in_view_through_your_rekey_and_two_more_moves(seated):
    def robbed_by_the_next_player(game):
        view = game.state(0)["view"]
        return offering("rekey")(game) and view["turn"] == 1 and view["theft"]["taken"]

    game = game_where(robbed_by_the_next_player, 4, deck="quick")
    events = game.state(0, -1)["events"]
    old = next(event for event in reversed(events) if event["kind"] == "safe_opened")["combination"]
    script = seated(game)
    script.sees(".prompt", "Everyone has seen the old combination")
    script.press(script(".confirm"))
    rekey = script.hear()["action"]
    assert rekey["cubes"] != old[: len(rekey["cubes"])], "the dial starts elsewhere"

    game.act(rekey)
    script.send(game.state(0))
    happen(script, game, [took(2)], [took(3)], offers=[])
    script.hesitate(5000)
    expect(script(".news [data-concern=loss]")).to_contain_text(re.compile("Bea steals .* you"))
    assert script.in_full_view(".news [data-concern=loss], .news p:last-child, .status")
    script.touch("safe/0/0")
    expect(script(".news [data-concern=loss]")).to_be_in_viewport()


@pytest.mark.parametrize("panel", ["chat", "log"])
def test_an_open_panel_hides_neither_a_robbery_nor_a_time_out(seated, opening, panel):
    script = seated(opening)
    script.press(script(f".bar [name={panel}]"))
    happen(script, opening, [took(0)], theft(1, 0))
    expect(script(".news p").filter(has_text="from you")).to_be_in_viewport(ratio=0.9)
    happen(script, opening, [], [], by_the_clock(took(0)))
    expect(script(".news p").filter(has_text="Your time is up")).to_be_in_viewport(ratio=0.9)


def test_a_bots_move_for_you_never_reads_as_yours_and_stays_until_you_act(seated, opening):
    script = seated(opening, LAPTOP)
    happen(script, opening, by_the_clock(took(0)), [took(1)], by_the_clock(took(0)), [took(1)])
    lines = script(".news p").filter(has_text="Your time is up")
    expect(lines).to_contain_text(["Your bot takes"] * 2)
    script.sees(".news", "a bot has made 2 for you")
    expect(script(".news")).not_to_contain_text("away")

    happen(script, opening, *[[]] * 4, [took(0)])
    expect(lines).to_have_count(0)
    script.sees(".log", "Your bot takes")


def test_a_rivals_lost_turn_is_told_though_it_comes_with_your_own_move(seated, opening):
    script = seated(opening)
    happen(script, opening, [took(0), {"kind": "turn_lost", "seat": 1}])
    expect(script(".news p")).to_have_text([re.compile("Bea .*misses a turn")])


def test_your_last_turn_says_so_while_you_choose(seated, opening):
    view = opening.state(0)["view"]
    view["endings"]["full"] = 2
    script = seated(opening, view=view)
    script.touch(f"loot/{view['loot'][0]}")
    expect(script(".status")).to_have_text("Your last turn")
    assert script.in_full_view(".status")


def test_one_card_from_the_end_is_said_once_by_this_tables_count(seated):
    game = game_where(offering("stash"), 2, deck="quick")
    view = game.state(0)["view"]
    for player in view["players"]:
        for safe, cards in zip(player["safes"], (3, 2, 0), strict=True):
            safe["cards"] = cards
    script = seated(game)
    happen(script, game, [took(0)], [{"kind": "stashed", "seat": 1, "safe": 1}], view=view)
    script.sees(".news", "Bea is one card from ending the game")
    happen(script, game, [], [], [took(0)], [took(1)], view=view)
    expect(script(".dock")).not_to_contain_text("one card from")
    script.sees(".far .tag.urgent", "5/6")
    stash = next(each for each in all_actions(game.offers) if each["kind"] == "stash")
    script.choose(stash, 0, game.cards)
    script.sees(".prompt .warning", "This card ends the game")


def test_a_theft_that_ends_the_game_plays_out_and_then_the_safes_are_counted(seated):
    *_, before, over = (game.copy() for game in bot_game(2, deck="quick"))
    script = seated(before)
    last = over.state(0)
    script.send({**last, "events": [event | {"step": over.step} for event in theft(0, 1)]})
    script.hesitate(2500)
    assert script.in_full_view(".theft .haul .card")
    expect(script(".news p").filter(has_text="You steal a Crown")).to_be_in_viewport()
    expect(script(".final")).to_have_count(0)

    script.hesitate(600)
    safes = [player["safes"] for player in last["view"]["shown"]["players"]]
    for counted in range(3):
        cards = [[card for safe in each[:counted] for card in safe["cards"]] for each in safes]
        scores = [sum(over.cards[card]["value"] for card in each) for each in cards]
        expect(script(".final .score")).to_have_text([f"{score}pts" for score in scores])
        expect(script(".winner")).to_have_count(0)
        script.hesitate(800)
    ranked = sorted(over.scores, reverse=True)
    expect(script(".final .score")).to_have_text([f"{score}pts" for score in ranked])
    script.sees(".status", "win")


def test_a_resigned_player_is_ranked_below_the_winner_whatever_the_scores(seated):
    over = game_where(lambda game: game.result and game.scores[0] > game.scores[1], deck="quick")
    result = {**over.state(0)["result"], "winners": [1], "reason": "resigned"}
    script = seated(over, company=roster(2, "over", {0: {"resigned": True}}), result=result)
    expect(script(".final .who")).to_contain_text(["winner", "resigned"])
    script.sees(".status", "Bea wins")


def test_a_replay_tells_what_the_chosen_seat_saw_and_keeps_its_place(seated):
    steps = [game.copy() for game in bot_game(2, deck="quick")]
    over = steps[-1]
    script = seated(over, LAPTOP)

    def answer():
        asked = script.hear()
        state = steps[asked["step"]].state(asked.get("seat"), asked["after"])
        position = {key: state[key] for key in ("step", "seat", "view", "events")}
        script.send({"type": "position", "last_step": over.step, **position})

    def stashes(seat):
        events = steps[-3].state(seat, -1)["events"]
        return sum(event["kind"] == "you_stashed" for event in events)

    script.press("Replay")
    answer()
    script("[type=range]").fill(str(over.step - 1))
    answer()
    for seat, rival in [(1, "Ada"), (0, "Bea")]:
        script("select").select_option(str(seat))
        answer()
        expect(script(".log p").filter(has_text="You hide")).to_have_count(stashes(seat))
        expect(script(".log p").filter(has_text=f"{rival} hides a card")).to_have_count(
            stashes(1 - seat)
        )

    script.page.reload()
    script.hear()
    script.admit(over)
    answer()
    place = f"Move {over.step - 1} of {over.step}"
    script.sees(".step", place)
    expect(script("select")).to_have_value("0")

    script.press(script("[name=previous]"))
    script.drop()
    expect(script("[name=previous]")).to_be_disabled()
    script.sees(".step", place)


def test_a_log_that_is_scrolled_back_shows_that_there_is_more(seated):
    script = seated(game_where(lambda game: game.step == 60), LAPTOP)
    expect(script(".log p").last).to_be_in_viewport()
    script(".log p").first.scroll_into_view_if_needed()
    script.press("Latest")
    expect(script(".log p").last).to_be_in_viewport()
    expect(script(".newest")).to_have_count(0)
