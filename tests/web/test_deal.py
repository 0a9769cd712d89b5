"""The page's check of the deal, against games that the server's own rules have dealt."""

import pytest

from protocol.shuffle import commit, fixed_secret
from tests.web.script import bot_game, serve_source

pytestmark = pytest.mark.slow

CHECK = "async (facts) => (await import('/source/deal.js')).checkDeal(...facts)"


@pytest.fixture
def verdict(device, site):
    """Gives a function that checks a finished game, with some of the facts changed."""
    page = device().new_page()
    page.goto(site)
    serve_source(page)

    def check(game, deal=(), events=lambda events: events, **evidence):
        state = game.state(0, -1)
        deal = state["result"]["deal"] | dict(deal)
        kept = {"commitment": commit(state["result"]["deal"]["secret"]), **evidence}
        kept.setdefault("contributed", [False] * game.seats)
        rules = state["view"]["house_rules"]
        return page.evaluate(CHECK, [deal, game.cards, rules, events(state["events"]), kept, 0])

    check.page = page
    return check


def finished(deck, seed=1):
    *_, game = bot_game(3, seed, deck)
    return game


def with_first(kind, change):
    def edit(events):
        at = next(index for index, event in enumerate(events) if event["kind"] == kind)
        return [*events[:at], events[at] | change(events[at]), *events[at + 1 :]]

    return edit


def test_honest_games_pass_with_and_without_house_rules(verdict):
    for deck, seed in [("standard", 1), ("classic", 1), ("quick", 1), ("quick", 2), ("quick", 3)]:
        assert verdict(finished(deck, seed)) == "fair_unshared"


def test_a_secret_or_shares_that_are_not_the_promised_ones_are_found_out(verdict):
    game = finished("quick")
    assert verdict(game, commitment=None) == "fixed"
    assert verdict(game, {"secret": fixed_secret(99)}) == "wrong_secret"
    assert verdict(game, share="ab" * 32, accepted=True) == "share_missing"
    assert verdict(game, contributed=[False, True, False]) == "wrong_shares"
    verdict.page.evaluate("void Object.defineProperty(crypto, 'subtle', {})")  # as on plain http
    assert verdict(game) == "no_hash"


def test_cards_hints_and_a_first_player_that_the_deal_does_not_give_are_found_out(verdict):
    game = finished("quick")
    lies = {
        "dealt": lambda event: {"first": (event["first"] + 1) % 3},
        "was_dealt": lambda event: {"cards": event["cards"][1:]},
        "turned_up": lambda event: {"card": "forgery"},
        "rob_failed": lambda event: {"right": (event["right"] + 1) % 3},
        "safe_opened": lambda event: {"combination": []},
    }
    for kind, lie in lies.items():
        assert verdict(game, events=with_first(kind, lie)) == "wrong_cards", kind

    seat = (game.state(0, -1)["events"][0]["first"] + 1) % 3
    in_turn = with_first("dealt", lambda event: {"first": seat})
    assert verdict(game, {"first": seat}, in_turn, first=seat) == "fair_unshared"
    assert verdict(game, {"first": seat}, in_turn, first=None) == "wrong_cards"
