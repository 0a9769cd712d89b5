"""Bots play cards whose effects are newer than they are."""

from bisect import insort
from collections import Counter
from random import Random

import pytest

from ladri.local.sampling import Worlds
from server.bots.levels import LEVELS
from server.game.deck import Deck
from server.game.effect import Equipment, Trap
from server.game.effects import EQUIPMENT, TRAPS
from server.game.targets import combinations, rivals
from server.game.views import view
from tests.server.bots.sights import finished, sight_of, steps
from tests.server.game.positions import DECK, effect_card


def tip(game, theft):
    """A bystander gets a Coin from the Fence."""
    if game.fence:
        insort(game.players[(game.turn + 1) % len(game.players)].hand, game.fence.pop())
    game.news.append({"kind": "tipped", "step": game.step})


def swap_hands(game, action):
    one, other = game.players[game.turn], game.players[action["seat"]]
    one.hand, other.hand = other.hand, one.hand
    game.news.append({"kind": "swapped", "step": game.step, "seat": game.turn})


def at_rivals(game):
    yield {"seat": rivals(game.turn, len(game.players)), "safe": [0]}


def reset(game, action):
    game.relock(game.turn, action["safe"], action["cubes"])


def at_own_safes(game):
    for index, safe in enumerate(game.players[game.turn].safes):
        if safe.level:
            yield {"seat": [game.turn], "safe": [index], "cubes": combinations(safe.level)[:2]}


@pytest.fixture
def deck(monkeypatch):
    monkeypatch.setitem(TRAPS, "tip", Trap(tip))
    monkeypatch.setitem(EQUIPMENT, "swap", Equipment("rival", at_rivals, swap_hands))
    monkeypatch.setitem(EQUIPMENT, "reset", Equipment("own_safe", at_own_safes, reset))
    plain = {id_: card for id_, card in DECK.cards.items() if not card["effect"]}
    trials = {effect: effect_card(effect, "equipment", 3) for effect in ("swap", "reset")}
    return Deck(plain | trials | {"tip": effect_card("tip", "trap", 8)})


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_plays_trial_cards_from_its_offers_and_finishes_its_games(deck, level):
    played = set()
    for seed in range(6):
        game, history = finished(deck, [LEVELS[level], LEVELS["normal"], LEVELS["random"]], seed)
        assert game.reason == "full"
        played |= {(e["kind"], e["card"]) for e in history if e.get("seat") == 0 and "card" in e}
    assert played >= {("used", "swap"), ("used", "reset"), ("you_stashed", "tip")}


def test_an_imagined_game_agrees_with_the_view_whatever_trial_cards_have_done(deck):
    told = Counter()
    for seed in range(3):
        for game, histories in steps(deck, [LEVELS["normal"]] * 2 + [LEVELS["random"]], seed):
            sight = sight_of(game, histories[0], seat=0)
            assert game.reason or view(Worlds(deck, sight).imagine(Random(0)), 0) == sight.view
        told.update(event["kind"] for event in histories[0])
    assert told["swapped"] and told["tipped"]
