"""What a player sees and can do during a game, against a scripted server."""

import pytest
from playwright.sync_api import expect

from protocol.actions import all_actions
from server.game.deck_file import built_in
from server.words import Narrator
from tests.web.browser import LAPTOP
from tests.web.people import things
from tests.web.script import NAMES, bot_game, game_where, offering, roster, serve_source

pytestmark = pytest.mark.slow


def chat(text, key, seat=1, name="Bea"):
    speaker = {"seat": seat, "name": name, "player": f"player-{seat}"}
    return {"type": "chat", **speaker, "text": text, "key": key}


def refusal(code, **fields):
    return {"type": "error", "code": code, "message": "in plain English", **fields}


@pytest.fixture(scope="module")
def opening():
    return game_where(offering("take"), 4)


def test_a_double_tap_is_one_tap_even_on_what_the_first_put_there(seated):
    games = bot_game()
    before = [game.copy() for game in games]
    last, over = before[-2:]
    seat, action = last.to_act, over.replay()["moves"][-1]["action"]
    script = seated(last, seat=seat)
    script.choose(action, seat, last.cards)
    script.press(script(".confirm"))
    assert script.hear()["action"]["kind"] == action["kind"]
    script.send({**over.state(seat), "step": over.step + 1})  # as after a gap: straight to scores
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
    assert script.hear().items() >= {"type": "add_bot", "level": "normal"}.items()
    assert script.stays_quiet()


def test_chat_gets_a_badge_is_shown_once_and_can_be_muted(seated, opening):
    script = seated(opening)
    script.send(chat("one", "1"), chat("two", "2", 2, "Ciro"))
    expect(script(".badge")).to_have_text("2")
    script.send({"type": "chat_history", "lines": [chat("one", "1"), chat("three", "3")]})
    script.press(script(".preview"))
    expect(script(".chat p")).to_have_text(["Bea: one", "Ciro: two", "Bea: three"])
    expect(script(".badge")).to_have_count(0)
    script.press("Mute Bea")
    expect(script(".chat p")).to_have_text(["Ciro: two"])
    script.press(script(".talk .shut"))
    script.send(chat("four", "4", name="Bea."))
    expect(script(".badge")).to_have_count(0)  # The mute follows the player, and not the name.
    script.send(chat("five", "5", 3, "Bea"))
    expect(script(".badge")).to_have_text("1")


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


def test_a_slow_player_can_be_voted_on_unless_the_table_forbids_it(seated, opening):
    script = seated(opening, seat=1)
    for _ in range(6):
        expect(script(".stand-in")).to_have_count(0)
        script.hesitate(10_100)
        assert script.hear() == {"type": "ping"}
        script.send({"type": "pong"})
    script.press("Ask for a bot to decide for Ada")
    assert script.hear().items() >= {"type": "stand_in", "seat": 0}.items()
    script.send(roster(4, changes={3: {"program": True}}, asked=[1]))
    script.sees(".vote", "You ask for a bot to make this decision for Ada. It takes Ciro too.")
    script.sees(".vote", "within 1 minute, the bot decides anyway")
    expect(script(".stand-in")).to_have_count(0)
    script.send(roster(4, changes={0: {"connected": False}}, asked=[1]))
    expect(script(".stand-in")).to_have_text("Let a bot stand in for Ada")
    script.send(roster(4, changes={0: {"connected": False}}, stand_ins=False))
    expect(script(".stand-in, .vote")).to_have_count(0)
    script.send(roster(4, changes={2: {"left": True, "bot": "normal"}}))
    script.sees(".news", "Ciro has left for good")


def test_an_offer_to_end_the_game_can_be_taken_and_taken_back(seated, opening):
    script = seated(opening)
    script.send(roster(4, changes={2: {"connected": False}, 3: {"resigned": True}}, ending=[1]))
    script.sees(".vote", "Bea asks to end the game")
    script.press("End it")
    assert script.hear().items() >= {"type": "end_game", "agree": True}.items()
    script.send(roster(4, changes={2: {"connected": False}, 3: {"resigned": True}}, ending=[0, 1]))
    script.sees(".vote", "It takes Ciro too.")
    script.press("Play on")
    assert script.hear().items() >= {"type": "end_game", "agree": False}.items()


@pytest.mark.parametrize(
    ("ms", "shown"), [(65_000, "1:00"), (3 * 86_400_000, "2 days and 23 hours")], ids=str
)
def test_the_clock_counts_seconds_or_days(seated, opening, ms, shown):
    script = seated(opening, clock_ms=ms)
    script.hesitate(5_250)
    expect(script(".clock")).to_have_text(shown)


def test_a_card_and_a_move_that_are_newer_than_the_page_can_be_read_and_played(seated, opening):
    hostile = "<img src=x>{name}`" + "W" * 22
    cards = {id_: {**card, "name": hostile} for id_, card in opening.cards.items()}
    cards["magnet"] = {"kind": "equipment", "name": "Magnet", "value": 0, "copies": 1}
    cards["magnet"] |= {"effect": "magnet", "target": "rival", "text": {"en": "<b>It pulls."}}
    view = opening.state(0)["view"]
    view["you"]["hand"].append("magnet")
    use = {"kind": "use", "options": {"card": ["magnet"], "seat": [1, 2], "safe": [0]}}
    guard = {"field": "guard", "label": "Which guard", "values": ["The north one", "The other"]}
    bribe = {"kind": "bribe", "options": {"guard": ["north", "south"]}, "questions": [guard]}
    news = [{"kind": "eclipse", "step": 0, "parts": ["<i>", {"text": hostile, "moon": 1}]}]
    state = {"view": {**view, "moon": 1}, "events": news, "offers": [use, bribe]}
    state["deductions"] = [[{"colours": [], "left": 1}] * 3] * 4
    script = seated(opening, {"locale": "fr-FR"}, joined={"cards": cards}, **state)
    script.send({"type": "weather"}, {"type": "__proto__"})
    script.sees(".loot .card", hostile)
    script.sees(".news", f"<i>{hostile}")

    script.sees(".prompt", "Which guard")
    script.press("The other")
    script.press(script(".confirm"))
    move = script.hear()
    assert move["action"] == {"kind": "bribe", "guard": "south"}
    script.send(refusal("guard_asleep", id=move["id"]))
    script.touch("hand/magnet")
    script.sees(".prompt", "Magnet. <b>It pulls.")
    offered = [each.get_attribute("data-thing") for each in script(".offered").all()]
    assert offered == ["player/1", "player/2"]
    script.touch("player/2")
    script.press(script(".confirm"))
    assert script.hear()["action"] == {"kind": "use", "card": "magnet", "seat": 2, "safe": 0}
    assert script("img:not(.art)").count() == 0


def with_a_safe(opening, **clues):
    """Bea's third safe has two cubes and these clues, and Ada can examine and rob it."""
    view = opening.state(0)["view"]
    safe = view["players"][1]["safes"][2]
    safe |= {"level": 2, "cards": 1, "revealed": [None, None], "ruled_out": [[], []], **clues}
    aim = {"seat": [1], "safe": [2]}
    hidden = [position for position, cube in enumerate(safe["revealed"]) if not cube]
    guesses = [["red", "green"], ["green", "red"], ["green", "green"]]
    offers = [
        {"kind": "examine", "options": {**aim, "position": hidden, "colour": ["red"]}},
        {"kind": "rob", "options": {**aim, "cubes": guesses}},
    ]
    return {"view": view, "offers": offers}


def dialled(script):
    return [wheel.locator(".cube").nth(1).inner_text() for wheel in script(".wheel").all()]


def test_a_guess_shows_its_chance_or_that_it_is_known_to_be_wrong(seated, opening):
    clues = {"ruled_out": [["red"], []], "failed": [["green", "red"]]}
    script = seated(opening, LAPTOP, **with_a_safe(opening, **clues))
    script.touch("safe/1/2")
    script.press(script(".prompt [name=kind]").last)
    assert dialled(script) == ["G", "G"], "the one guess on offer that may be right"
    script.sees(".odds", "20% chance")
    for wheel, warning in [(0, "known to be wrong"), (1, "cannot make"), (0, "known to be wrong")]:
        script(".wheel").nth(wheel).click()
        script.sees(".prompt .warning", warning)
        assert script(".confirm").is_enabled() == (warning != "cannot make")
    script.press(script(".confirm"))
    assert script.hear()["action"]["cubes"] == ["green", "red"]


def test_a_safe_shows_each_failed_guess_with_its_hint_and_what_follows(seated, opening):
    clues = {"failed": [["red", "red"], ["yellow", "yellow"]], "hints": [1, 1]}
    script = seated(opening, **with_a_safe(opening, **clues))
    script.touch("safe/1/2")
    expect(script(".failed > span")).to_have_text(["RR1 right", "YY1 right"])
    script.sees(".possible", "2 combinations remain")
    expect(script(".possible .cubes")).to_have_text(["RY", "YR"])
    expect(script("[data-thing='safe/1/2'] .either")).to_have_text(["RY", "RY"])


def test_an_examine_says_which_position_it_is_aimed_at(seated, opening):
    script = seated(opening, LAPTOP, **with_a_safe(opening, revealed=["green", None]))
    script("[data-thing='safe/1/2'] .cube").first.click()
    expect(script(".confirm")).to_be_disabled()
    script.press(script(".prompt [name=kind]").first)
    positions = script(".prompt [name=position]")
    expect(positions).to_have_text(["1G", "2?"])
    expect(positions.first).to_be_disabled()
    expect(positions.last).to_have_attribute("aria-pressed", "true")


def test_a_stethoscope_shows_its_cubes_on_that_safe_alone_and_marks_one_of_yours(seated):
    game = game_where(offering("take"), 3, deck="quick")
    view = game.state(0)["view"]
    view["you"]["heard"] = [{"owner": 2, "safe": 1, "cubes": ["yellow", "red", "green"]}]
    view["players"][2]["safes"][1]["heard_by"] = [0]
    view["players"][0]["safes"][2]["heard_by"] = [1]
    script = seated(game, view=view)
    expect(script(".far .lock")).to_have_text(["???"] * 4 + ["YRG", "???"])
    expect(script(".thing:has(.heard)")).to_have_attribute("data-thing", "safe/0/2")
    script.touch("safe/0/2")
    script.sees(".prompt", "Bea has heard this combination")


def test_a_half_made_move_outlasts_leaving_the_chat_and_a_rivals_resignation(seated, opening):
    script = seated(opening)
    upgrade = next(each for each in all_actions(opening.offers) if each["kind"] == "upgrade")
    script.choose(upgrade, 0, opening.cards)
    script.sees(".prompt", "A thief must guess it")
    for inside in (True, False):
        script.press(script(".bar [name=chat]"))
        script(".talk input" if inside else ".bar [name=chat]").focus()
        script.page.keyboard.press("Escape")
        expect(script(".talk")).to_be_hidden()
    step = opening.step + 1
    resigned = {"kind": "resigned", "step": step, "seat": 2}
    script.send({**opening.state(0), "step": step, "events": [resigned]})
    script.press(script(".confirm"))
    assert script.hear().items() >= {"step": step, "action": upgrade}.items()


def test_the_dial_of_a_rekey_stays_as_it_was_set_while_other_things_are_read(seated):
    script = seated(game_where(offering("rekey"), deck="quick"))
    script(".wheel").first.click()
    set_to = dialled(script)
    script.touch("safe/1/0")
    expect(script(".confirm")).to_have_count(0)
    script.press(script(".cancel"))
    assert dialled(script) == set_to
    script(".wheel").first.press("Escape")
    assert dialled(script) == set_to


def test_a_touch_on_the_scene_of_a_theft_sends_it_away_and_chooses_nothing(seated):
    def about_to_end_a_theft(game):
        theft = game.state(0)["view"]["theft"]
        safe = theft and game.state(0)["view"]["players"][theft["owner"]]["safes"][theft["safe"]]
        return offering("draw")(game) and safe["cards"] == 1

    game = game_where(about_to_end_a_theft, deck="quick")
    script = seated(game)
    game.act({"kind": "draw"})
    script.send(game.state(0))
    while game.to_act != 0:
        game.act(game.suggest())
        script.send(game.state(0))
    hidden = script(".loot .thing").first.bounding_box()
    script.page.touchscreen.tap(hidden["x"] + 9, hidden["y"] + 9)
    expect(script(".theft")).to_have_count(0)
    expect(script(".prompt")).to_have_count(0)


def test_a_first_game_has_hints_that_give_way_and_any_card_explains_itself(seated, opening):
    script = seated(opening)
    script.sees(".hint", "Touch a card in the Loot")
    script.play(next(all_actions(opening.offers)), 0, opening.cards)
    script.send({**opening.state(0), "step": 50, "events": []})
    script.sees(".hint", "to upgrade it")
    for step in range(40, 46):  # Ignoring the hint to train never ends it: no theft comes without.
        script.play(next(all_actions(opening.offers)), 0, opening.cards)
        script.send({**opening.state(0), "step": step, "events": []})
    script.sees(".hint", "To steal you need cubes")
    script.press("No more hints")
    script.send({**opening.state(0), "step": 51, "events": [], "offers": []})
    script.touch("hand/coin-1")
    script.send({**opening.state(0), "step": 52, "events": [], "offers": []})
    script.sees(".prompt", "it pays for upgrades")
    script.send({**opening.state(0), "step": 53, "events": []})
    expect(script(".hint")).to_have_count(0)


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


def test_your_turn_is_in_the_title_and_is_heard_only_if_you_ask(seated, opening):
    script = seated(opening)
    script.page.evaluate(
        """() => {
          OscillatorNode.prototype.start = () => { window.rang = true; };
          OscillatorNode.prototype.stop = () => {};
        }"""
    )

    def rings_at(step):
        script.page.evaluate("window.rang = false")
        script.send({**opening.state(0), "step": step, "events": []})
        return script.page.evaluate("rang")

    assert not rings_at(50)
    assert script.page.title().startswith("▶ Your turn")
    script.from_menu("ound when")
    assert rings_at(51)


def test_touches_and_answers_lead_to_every_offered_action_and_no_other(seated, opening):
    """Through the module that the prompt draws: a browser's taps are too slow for thousands."""
    script = seated(opening)
    serve_source(script.page)
    seen = set()
    for deck, seed in [("standard", 1), ("standard", 2), ("classic", 1), ("classic", 2)]:
        for game in bot_game(3, seed, deck):
            kinds = {(o["kind"], *o["options"].get("card", [""])[:1]) for o in game.offers}
            if kinds <= seen:
                continue
            seen |= kinds
            cards, actions = game.cards, list(all_actions(game.offers))
            paths = [[things(action, game.to_act, cards), action] for action in actions]
            state = Narrator("en", built_in(deck), NAMES).state(game.state(game.to_act))
            assert script.page.evaluate(CHOOSE, [state, cards, paths]) == actions
    assert {kind for kind, _ in seen} >= {"use", "rob", "examine", "sell", "draw", "rekey"}
    assert {"locksmith", "skeleton-key", "pickpocket", "toolkit"} <= {
        card for kind, card in seen if kind == "use"
    }


CHOOSE = """async ([state, cards, paths]) => {
  const { Choice } = await import("/source/choice.js");
  const choice = new Choice(state.offers, state.seat, cards);
  return paths.map(([things, wanted]) => {
    choice.cancel();
    for (const thing of things) choice.touch(thing);
    for (const field of Object.keys(wanted)) {
      const asked = choice.questions.find((question) => question.field === field);
      const value = asked.values.find((each) => `${each}` === `${wanted[field]}`);
      if (asked.values.length > 1) choice.pick({ [field]: value });
    }
    return choice.action;
  });
}"""
