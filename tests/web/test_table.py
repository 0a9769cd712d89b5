"""What a player sees and can do during a game, against a scripted server."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from protocol.actions import all_actions
from protocol.errors import ErrorCode, ErrorReason
from protocol.events import Event
from tests.web.browser import LAPTOP
from tests.web.people import things
from tests.web.script import bot_game, game_where, offering, roster

ITALIAN = {"locale": "it-CH"}


def chat(text, key, seat=1, name="Bea"):
    return {"type": "chat", "seat": seat, "name": name, "text": text, "key": key}


def refusal(code, **fields):
    return {"type": "error", "code": code, "message": "in plain English", **fields}


@pytest.fixture(scope="module")
def opening():
    return game_where(offering("take"), 4)


def test_a_theft_from_you_stays_in_view_through_your_rekey_and_two_more_moves(seated):
    def robbed_by_the_next_player(game):
        view = game.state(0)["view"]
        return offering("rekey")(game) and view["turn"] == 1 and view["theft"]["taken"]

    game = game_where(robbed_by_the_next_player, 4)
    events = game.state(0, -1)["events"]
    stolen = next(event for event in reversed(events) if event["kind"] == "stole")
    old = next(event for event in reversed(events) if event["kind"] == "safe_opened")["combination"]
    script = seated(game)
    script.sees(".prompt .warning", "Everyone has seen the old combination")
    script.press(script(".confirm"))
    rekey = script.hear()["action"]
    assert rekey["cubes"] != old[: len(rekey["cubes"])], "the dial starts elsewhere"

    game.act(rekey)
    script.send(game.state(0))
    while game.to_act != 0:
        game.act(game.suggest())
        script.send(game.state(0))
    script.hesitate(5000)
    name = game.cards[stolen["card"]]["name"].split()[0]
    expect(script(".news p").first).to_contain_text(re.compile(f"Bea steals an? {name}.* from you"))
    assert script.in_full_view(".news p, .status, .mat, .loot")
    script.touch("safe/0/0")
    assert script.in_full_view(".news p:first-of-type")


def test_a_bots_move_for_you_never_reads_as_yours_and_stays_until_you_act(seated):
    game = game_where(offering("stash"), 4)
    script = seated(game, LAPTOP)
    game.act(next(each for each in all_actions(game.offers) if each["kind"] == "stash"))
    state = game.state(0)
    state["events"].insert(0, {"kind": "timed_out", "step": game.step, "seat": 0})
    script.send(state)
    while game.to_act != 0:
        game.act(game.suggest())
        script.send(game.state(0))
    script.hesitate(5000)
    line = script(
        ".news p",
    ).filter(has_text="Your time is up")
    expect(line).to_contain_text("Your bot hides")
    expect(line).to_be_in_viewport(ratio=1)

    game.act(game.suggest())
    script.send(game.state(0))
    expect(line).to_have_count(0)
    script.sees(".log", "Your bot hides")


@pytest.mark.slow
def test_a_log_that_is_scrolled_back_shows_that_there_is_more(seated):
    script = seated(game_where(lambda game: game.step == 60), LAPTOP)
    expect(script(".log p").last).to_be_in_viewport()
    script(".log p").first.scroll_into_view_if_needed()
    script.press("Latest")
    expect(script(".log p").last).to_be_in_viewport()
    expect(script(".newest")).to_have_count(0)


def test_a_double_tap_is_one_tap_even_on_what_the_first_put_there(seated):
    games = bot_game()
    before = [game.copy() for game in games]
    last, over = before[-2:]
    seat, action = last.to_act, over.replay()["moves"][-1]["action"]
    script = seated(last, seat=seat)
    script.choose(action, seat, last.cards)
    script.press(script(".confirm"))
    assert script.hear()["action"]["kind"] == action["kind"]
    script.send(over.state(seat))
    script.page.touchscreen.tap(*script.last_place)
    assert script.stays_quiet()
    expect(script(".final")).to_have_count(2)
    script.hesitate(500)
    script.page.touchscreen.tap(*script.last_place)
    assert script.hear()["type"] in ("rematch", "get_position"), "a button is there"


def test_adding_a_bot_twice_before_the_answer_adds_one(seated, opening):
    script = seated(opening, company={**roster(1, "lobby"), "seats": 3})
    script.button("Normal").dblclick()
    script.hesitate(600)
    script.button("Normal").click()
    assert script.hear() == {"type": "add_bot", "level": "normal"}
    assert script.stays_quiet()


def test_chat_gets_a_badge_is_shown_once_and_can_be_muted(seated, opening):
    script = seated(opening)
    script.touch("safe/0/0")
    script.send(chat("one", "1"), chat("two", "2", 2, "Ciro"))
    expect(script(".badge")).to_have_text("2")
    script.send({"type": "chat_history", "lines": [chat("one", "1"), chat("three", "3")]})
    script.press(script(".preview"))
    expect(script(".chat p")).to_have_text(["Bea: one", "Ciro: two", "Bea: three"])
    expect(script(".badge")).to_have_count(0)
    script.press("Mute Bea")
    expect(script(".chat p")).to_have_text(["Ciro: two"])
    script.press(script(".talk .shut"))
    script.send(chat("four", "4"))
    expect(script(".badge")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("screen", [{}, LAPTOP], ids=["phone", "laptop"])
def test_a_half_typed_line_survives_the_deal_and_your_turn(seated, opening, screen):
    script = seated(opening, screen, company=roster(4, "lobby"))
    if not screen:
        script.press(script(".bar [name=chat]"))
    script(".talk input").fill("good lu")
    script.send(roster(4), opening.state(0, -1))
    script.sees(".status", "Your turn")
    assert script.in_full_view(".talk input, .status")
    script.page.keyboard.type("ck\n")
    assert script.hear()["text"] == "good luck"


@pytest.mark.slow
def test_a_slow_player_can_be_voted_on_unless_the_table_forbids_it(seated, opening):
    script = seated(opening, seat=1)
    for _ in range(6):
        expect(script(".stand-in")).to_have_count(0)
        script.hesitate(10_100)
        assert script.hear() == {"type": "ping"}
        script.send({"type": "pong"})
    script.press("Ask for a bot to decide for Ada")
    assert script.hear() == {"type": "stand_in", "seat": 0}
    script.send(roster(4, changes={3: {"program": True}}, asked=[1]))
    script.sees(".vote", "You ask for a bot to make this decision for Ada. It takes Ciro too.")
    script.send(roster(4, changes={0: {"connected": False}}, stand_ins=False))
    expect(script(".stand-in, .vote")).to_have_count(0)
    script.send(roster(4, changes={2: {"left": True, "bot": "normal"}}))
    script.sees(".news", "Ciro has left for good")


def test_notices_are_italian_and_go_when_they_are_no_longer_true(seated, opening):
    script = seated(opening, ITALIAN, company=roster(4, "lobby"), seat=1)
    errors = [refusal(code) for code in get_args(ErrorCode) if code != "already_applied"]
    errors += [refusal("not_allowed", reason=reason) for reason in get_args(ErrorReason)]
    said = set()
    for error in [*errors, refusal("eclipse")]:
        script.send(error)
        said.add(script(".notice").inner_text())
    assert len(said) == len(errors) + 1
    assert not re.search(r"English|\b(the|is|not)\b|[{}]", " ".join(said))

    script.send(refusal("not_host", retry_after_ms=65_000))
    script.hesitate(2000)
    script.sees(".notice", "1 minuto e 3 secondi")
    script.send(roster(4), opening.state(1, -1))
    expect(script(".notice")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["en-GB", "it-CH"])
def test_every_event_has_a_sentence(seated, opening, locale):
    sample = {"owner": 0, "first": 1, "safe": 0, "position": 0, "level": 1, "taken": 1, "seat": 1}
    sample |= {"card": "ring", "pay": ["coin-1"], "coins": ["coin-1"], "cards": ["ring"]}
    sample |= {"colour": "red", "cubes": ["red"], "combination": ["red"], "right": False}
    sample |= {"abilities": {"red": 1, "green": 1, "yellow": 2}, "to": "loot", "reason": "full"}
    script = seated(opening, {**LAPTOP, "locale": locale}, seat=None, events=[])
    events = []
    for event in get_args(get_args(Event)[0]):
        fields = {field: sample.get(field) for field in event.__annotations__}
        fields["kind"] = get_args(event.__annotations__["kind"])[0]
        events.append(fields)
    events += [{**event, "card": None} for event in events if event["kind"] == "picked"]
    events += [{**event, "cards": []} for event in events if event["kind"] == "caged"]
    told = set()
    for step, event in enumerate(events, 100):
        if event["kind"] not in ("turned_up", "ended"):
            before = {"kind": "eclipse", "step": step}
            script.send(
                {**opening.state(None), "step": step, "events": [before, event | {"step": step}]}
            )
            told.add(script(".news p").last.inner_text())
    assert len(told - {""}) == len(events) - 2
    assert not re.search(
        r"undefined|\bnull\b|NaN|[{}]|\s[.,!]|\s\s", "|".join(told).replace("\n", "")
    )


def test_a_card_and_a_move_that_are_newer_than_the_page_can_be_read_and_played(seated, opening):
    hostile = "<img src=x>{name}`" + "W" * 22
    cards = {id_: {**card, "name": hostile} for id_, card in opening.cards.items()}
    cards["magnet"] = {"kind": "equipment", "name": "Magnet", "value": 0, "copies": 1}
    cards["magnet"] |= {"effect": "magnet", "target": "rival", "text": {"en": "<b>It pulls."}}
    view = opening.state(0)["view"]
    view["you"]["hand"].append("magnet")
    use = {"kind": "use", "options": {"card": ["magnet"], "seat": [1, 2], "safe": [0]}}
    bribe = {"kind": "bribe", "options": {"guard": ["north", "south"]}}
    news = [{"kind": kind, "step": 0} for kind in ("eclipse", "constructor")]
    state = {"view": {**view, "moon": 1}, "events": news, "offers": [use, bribe]}
    script = seated(opening, {"locale": "fr-FR"}, cards=cards, clock_ms=3_675_000, **state)
    script.send({"type": "weather"}, {"type": "__proto__"})
    script.sees(".loot .card", hostile)
    script.hesitate(5_250)
    expect(script(".clock")).to_have_text("1:01:10")

    script.press("south")
    script.press(script(".confirm"))
    assert script.hear()["action"] == {"kind": "bribe", "guard": "south"}
    script.send(refusal("guard_asleep", id=opening.step))
    script.touch("hand/magnet")
    script.sees(".prompt", "Magnet. <b>It pulls.")
    offered = [each.get_attribute("data-thing") for each in script(".offered").all()]
    assert offered == ["player/1", "player/2"]
    script.touch("player/2")
    script.press(script(".confirm"))
    assert script.hear()["action"] == {"kind": "use", "card": "magnet", "seat": 2, "safe": 0}
    assert script("img").count() == 0


def test_a_cube_is_examined_by_touch_and_a_guess_known_to_be_wrong_is_marked(seated, opening):
    view = opening.state(0)["view"]
    clues = {"revealed": [None, None], "ruled_out": [["red"], []], "failed": [["green", "red"]]}
    view["players"][1]["safes"][2] = {"level": 2, "cards": 1, **clues}
    aim = {"seat": [1], "safe": [2]}
    guesses = [["red", "green"], ["green", "red"], ["green", "green"]]
    offers = [
        {"kind": "examine", "options": {**aim, "position": [0, 1], "colour": ["red"]}},
        {"kind": "rob", "options": {**aim, "cubes": guesses}},
    ]
    script = seated(opening, LAPTOP, view=view, offers=offers)
    script("[data-thing='safe/1/2'] [data-position='1']").click()
    expect(script(".prompt [name=position][aria-pressed=true]")).to_have_attribute("value", "1")
    expect(script(".confirm")).to_be_enabled()

    script.press(script(".prompt [name=kind]").last)
    expect(script(".prompt .warning")).to_have_count(0)  # green green, the one that may be right
    for wheel, warning in [(0, "known to be wrong"), (1, "cannot make"), (0, "known to be wrong")]:
        script(".wheel").nth(wheel).click()
        script.sees(".prompt .warning", warning)
        assert script(".confirm").is_enabled() == (warning != "cannot make")
    script.press(script(".confirm"))
    assert script.hear()["action"]["cubes"] == ["green", "red"]


@pytest.mark.slow
def test_a_first_game_has_hints_that_give_way_and_any_card_explains_itself(seated, opening):
    script = seated(opening)
    script.sees(".hint", "Touch a card in the Loot")
    script.play(next(all_actions(opening.offers)), 0, opening.cards)
    script.send({**opening.state(0), "step": 50, "events": []})
    script.sees(".hint", "to upgrade it")
    script.press("No more hints")
    script.send({**opening.state(0), "step": 51, "events": [], "offers": []})
    script.touch("hand/coin-1")
    script.send({**opening.state(0), "step": 52, "events": [], "offers": []})
    script.sees(".prompt", "it pays for upgrades")
    script.send({**opening.state(0), "step": 53, "events": []})
    expect(script(".hint")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_cards_fly_and_a_theft_is_a_scene_unless_motion_is_unwelcome(seated, motion, moves):
    game = game_where(offering("draw"))
    script = seated(game, {"reduced_motion": motion})
    expect(script(".theft .haul .card")).to_have_count(1)
    script.page.evaluate(
        """() => new MutationObserver(() => {
          window.moved ||= document.querySelector(".flight")?.getAnimations().length;
          window.still ||= document.getAnimations().length === 0;
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    game.act({"kind": "draw"})
    script.send(game.state(0))
    expect(script(".theft .haul .card")).to_have_count(2)
    assert script.page.evaluate("[!!window.moved, !!window.still]") == [moves, not moves]


@pytest.mark.slow
def test_your_turn_is_heard_and_notified_only_if_you_ask(seated, opening):
    script = seated(opening)
    script.page.evaluate(
        """() => {
          window.told = [];
          OscillatorNode.prototype.start = () => told.push("tone");
          OscillatorNode.prototype.stop = () => {};
          window.Notification = class {
            static requestPermission = async () => "granted";
            constructor(_, { body }) { told.push(body); }
            close() {}
          };
        }"""
    )

    def told_of_turn(step, hidden):
        hide = f"Object.defineProperty(document, 'hidden', {{value: {hidden}, configurable: true}})"
        script.page.evaluate(f"told.length = 0, void {hide}")
        script.send({**opening.state(0), "step": step, "events": []})
        return set(script.page.evaluate("told"))

    assert told_of_turn(50, "true") == set()
    assert script.page.title().startswith("▶ Your turn")
    script.from_menu("Sound when")
    script.press(script("dialog").get_by_text("Notify you"))
    assert told_of_turn(51, "false") == {"tone"}
    assert told_of_turn(52, "true") == {"tone", "Your turn"}


@pytest.mark.slow
def test_touches_and_answers_lead_to_every_offered_action_and_no_other(seated, opening):
    """Through the module that the prompt draws: a browser's taps are too slow for thousands."""
    script = seated(opening)
    seen = set()
    for deck, seed in [("standard", 1), ("standard", 2), ("classic", 1), ("classic", 2)]:
        for game in bot_game(3, seed, deck):
            kinds = {(o["kind"], *o["options"].get("card", [""])[:1]) for o in game.offers}
            if kinds <= seen:
                continue
            seen |= kinds
            cards, actions = game.cards, list(all_actions(game.offers))
            paths = [[things(action, game.to_act, cards), action] for action in actions]
            assert script.page.evaluate(CHOOSE, [game.state(game.to_act), cards, paths]) == actions
    assert {kind for kind, _ in seen} >= {"use", "rob", "examine", "sell", "draw", "rekey"}
    assert {"locksmith", "skeleton-key", "pickpocket", "toolkit"} <= {
        card for kind, card in seen if kind == "use"
    }


CHOOSE = """async ([state, cards, paths]) => {
  const { Choice } = await import(document.querySelector("[href$='/choice.js']").href);
  const choice = new Choice(state, cards);
  return paths.map(([things, wanted]) => {
    choice.touch(null);
    for (const thing of things) choice.touch(thing);
    for (const field of Object.keys(wanted)) {
      const asked = choice.questions.find((question) => question.field === field);
      const value = asked.values.find((each) => `${each}` === `${wanted[field]}`);
      if (asked.values.length > 1) choice.picks[field] = value;
    }
    return choice.action;
  });
}"""
