from collections import Counter
from itertools import product
from random import Random

from server.bots.levels import LEVELS
from server.bots.worlds import Worlds
from server.game.deck import Deck
from server.game.offers import offers
from server.game.views import view
from tests.server.bots.sights import decisions, sight_of
from tests.server.game.positions import DECK, player, position

# With so many dogs, some thief is bitten in these few games.
KENNEL = Deck(DECK.cards | {"dog": DECK.cards["dog"] | {"copies": 12}})
BOTS = [LEVELS["normal"], LEVELS["random"], LEVELS["normal"], LEVELS["normal"]]


def holdings(game):
    return [Counter(p.hand + [c for safe in p.safes for c in safe.cards]) for p in game.players]


def heard(player):
    return {(h["owner"], h["safe"], len(h["cubes"])) for h in player.heard}


def unordered(seen):
    seen["you"]["heard"] = sorted(seen["you"]["heard"], key=str)
    return seen


def test_an_imagined_game_agrees_with_all_that_the_seat_can_know():
    rng, differed, bites = Random(0), Counter(), 0
    for seed, seats in product(range(2), [2, 3, 4]):
        for game, sight in decisions(KENNEL, BOTS[:seats], seed):
            worlds = Worlds(KENNEL, sight)
            world = worlds.imagine(rng)
            assert unordered(view(world, sight.seat)) == unordered(sight.view)
            assert offers(world) == sight.offers
            assert holdings(world) == holdings(game)
            assert [*map(heard, world.players)] == [*map(heard, game.players)]
            assert Counter(world.pile) == Counter(game.pile)
            unturned = worlds.memory.unturned.total()
            assert list(world.pile)[unturned:] == list(game.pile)[unturned:]
            differed["deck"] += world.pile != game.pile
            for guess, truth in zip(world.players, game.players, strict=True):
                differed["hand"] += guess.hand != truth.hand
                differed["lock"] += guess.safes[0].combination != truth.safes[0].combination
        bites += sum(event["kind"] == "bitten" for event in sight.history)
    assert all(differed.values())
    assert bites


def test_a_card_gained_after_a_stash_is_never_imagined_in_that_safe():
    history = [
        {"kind": "stashed", "step": 3, "seat": 1, "safe": 0},
        {"kind": "took", "step": 5, "seat": 1, "card": "crown"},
    ]
    game = position(player(), player("coin-1 coin-1 crown", ["r: coin-1"]))
    worlds = Worlds(DECK, sight_of(game, history))
    for seed in range(10):
        assert worlds.imagine(Random(seed)).players[1].safes[0].cards == ["coin-1"]
