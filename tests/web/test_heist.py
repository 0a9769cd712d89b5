"""The guided first heist."""

from random import Random

import pytest
from playwright.sync_api import expect

from ladri.local.recorded_game import RecordedGame
from protocol.actions import all_actions
from protocol.shuffle import fixed_secret
from server.bots import tutor
from server.bots.sight import Sight
from server.words import Narrator, catalogue
from tests.web.people import things
from tests.web.screens import faults
from tests.web.script import NAMES, serve_source
from tests.web.served import visit

pytestmark = pytest.mark.slow

ADVICE = """async (positions) => {
  const { advice } = await import("/source/guide.js");
  return positions.map((facts) => advice(...facts));
}"""


def test_a_newcomer_who_touches_what_is_pointed_at_has_every_lesson_and_wins(device, site):
    ada = visit(device(viewport={"width": 320, "height": 568}), f"{site}/")
    ada.press("Your first heist")
    lessons = [
        ("to stash it", None),
        ("guess its secret cubes", "11%"),
        ("Fewer combinations remain", "25%"),
        ("Only one combination", "100%"),
        ("There is more inside", None),
        ("You have been robbed", None),
        ("stash your haul", None),
        ("until your safes hold 3 cards", None),
        ("until your safes hold 3 cards", None),
    ]
    step = -1
    for words, chance in lessons:
        step = ada.heard.state(step)["step"]
        ada.sees(".guide", words)
        while ada(".hinted").count():
            ada.press(ada(".hinted"))
        if chance:
            ada.sees(".odds", chance)
        if ada("[name=kind][value='\"draw\"']").count():
            ada.press("Draw")
        assert ada.in_full_view(".guide, .confirm")
        assert not faults(ada.page)
        ada.press(ada(".confirm"))
    ada.sees(".status", "You win")
    expect(ada(".dock a")).to_have_text("Play a real game")


def heist(newcomer, rng):
    """Yields each state that the newcomer is sent, with all the events so far."""
    deal = {"commitment": None, "secret": fixed_secret(tutor.SEED), "randomness": [None, None]}
    game = RecordedGame.dealt(tutor.DECK, deal)
    while (seat := game.game.to_act) is not None:
        state = game.state(seat, -1)
        if seat == 0:
            yield state
            action = newcomer(list(all_actions(state["offers"])))
        else:
            action = tutor.choose(
                Sight(tutor.DECK.cards, 1, state["view"], state["offers"], []), rng
            )
        game.act(seat, state["step"], action)
    yield game.state(0, -1)


def test_a_newcomer_who_only_stashes_is_still_robbed_and_rekeys():
    def stash(actions):
        return next((each for each in actions if each["kind"] == "stash"), actions[0])

    *_, last = heist(stash, Random(1))
    assert "you_rekeyed" in [event["kind"] for event in last["events"]]


def test_however_a_newcomer_strays_the_game_ends_and_the_advice_can_be_followed(device, site):
    page = device().new_page()
    page.goto(site)
    serve_source(page)
    narrator = Narrator("en", tutor.DECK, NAMES)
    for seed in range(12):
        rng = Random(seed)

        def any_kind(actions, rng=rng):
            kind = rng.choice(sorted({action["kind"] for action in actions}))
            return rng.choice([action for action in actions if action["kind"] == kind])

        *states, last = heist(any_kind, rng)
        assert last["result"]
        facts = [
            [narrator.state(s | {"events": []}), s["events"], tutor.DECK.cards] for s in states
        ]
        for state, advice in zip(states, page.evaluate(ADVICE, facts), strict=True):
            actions = all_actions(state["offers"])
            followed = [things(action, 0, catalogue(tutor.DECK, None)) for action in actions]
            assert advice["point"] in followed or (advice["key"], advice["point"]) == ("free", [])
