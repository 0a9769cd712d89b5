from collections import Counter
from random import Random

import pytest

from ladri.local.sampling import Worlds
from server.bots.levels import LEVELS
from server.game.deck import Deck
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game
from server.game.views import events, view
from tests.server.bots.sights import sight_of, steps
from tests.server.game.positions import DECK, cubes, deal, effect_card, play, under_some_rules

# With so many of them, each card that tells something comes into play in a few games.
TELLING = Deck(
    DECK.cards
    | {effect: effect_card(effect, "trap", 7) for effect in ("dog", "cage")}
    | {
        effect: effect_card(effect, "equipment")
        for effect in ("pickpocket", "toolkit", "locksmith")
    }
)
TELLING_EVENTS = {"bitten", "caged", "picked", "relocked", "you_heard"}


def reckless(sight, rng):
    """It never stops a theft, so it meets the cages."""
    return {"kind": "draw"} if sight.view["phase"] == "theft" else LEVELS["normal"](sight, rng)


BOTS = [reckless, LEVELS["random"], reckless, LEVELS["random"]]


def holdings(game):
    return [Counter(p.hand + [c for safe in p.safes for c in safe.cards]) for p in game.players]


def heard(player):
    return {(h["owner"], h["safe"], len(h["cubes"])) for h in player.heard}


def test_an_imagined_game_agrees_with_all_that_any_seat_can_know_at_any_step():
    rng, differed, told = Random(0), Counter(), set()
    for seed in range(60):
        deck = under_some_rules(seed, TELLING)
        if seed >= 9 and told >= TELLING_EVENTS:
            break
        for game, histories in steps(deck, BOTS[: 2 + seed % 3], seed):
            if game.reason:
                break
            seat = rng.randrange(len(histories))
            worlds = Worlds(deck, sight_of(game, histories[seat], seat))
            world = worlds.imagine(rng)
            assert view(world, seat) == view(game, seat)
            assert world.step == game.step
            assert seat != game.to_act or offers(world) == offers(game)
            assert game.phase != "theft" or world.theft.taken == game.theft.taken
            assert holdings(world) == holdings(game)
            assert [*map(heard, world.players)] == [*map(heard, game.players)]
            assert Counter(world.pile) == Counter(game.pile)
            unturned = worlds.memory.unturned.total()
            assert list(world.pile)[unturned:] == list(game.pile)[unturned:]
            differed["deck"] += world.pile != game.pile
            for guess, truth in zip(world.players, game.players, strict=True):
                differed["hand"] += guess.hand != truth.hand
                differed["lock"] += guess.safes[0].combination != truth.safes[0].combination
        told |= {event["kind"] for event in histories[0] if event.get("cards", True)}
    assert all(differed.values())
    assert told >= TELLING_EVENTS


def test_with_part_of_the_history_missing_it_still_agrees_with_the_view():
    for game, histories in steps(TELLING, BOTS[:3], seed=1):
        if game.reason:
            break
        # The deal says who began, which the view does not.
        sight = sight_of(game, histories[0][:1] + histories[0][len(histories[0]) // 2 :], seat=0)
        world = Worlds(TELLING, sight).imagine(Random(0))
        assert view(world, 0) == sight.view
        assert sum(holdings(world), Counter(world.pile)) == sum(holdings(game), Counter(game.pile))


class Scene:
    """A real game in which either seat may move, and take any card. Seat 0 remembers it."""

    def __init__(self):
        self.game = new_game(TELLING, deal(0, 2))
        self.history = events(self.game.news, 0)

    def move(self, actor, kind, /, **fields):
        self.game.turn = actor
        play(self.game, kind, **fields)
        self.history += events(self.game.news, 0)

    def take(self, seat, *cards):
        for card in cards:
            game = self.game
            game.pile.remove(card)
            game.loot.append(card)
            self.history.append(
                {"kind": "turned_up", "step": game.step, "card": card, "to": "loot"}
            )
            self.move(seat, "take", card=card)

    def stash(self, seat, *cards):
        """Into safe 0, after a locksmith has set it to three reds."""
        self.take(seat, "locksmith")
        self.move(seat, "use", card="locksmith", seat=seat, safe=0, cubes=cubes("rrr"))
        for card in cards:
            self.move(seat, "stash", card=card, safe=0)

    def imagined_in_rivals_safe(self):
        worlds = Worlds(TELLING, sight_of(self.game, self.history, seat=0))
        games = [worlds.imagine(Random(seed)) for seed in range(40)]
        return {" ".join(game.players[1].safes[0].cards) for game in games}


def test_a_card_gained_after_a_stash_is_never_imagined_in_that_safe():
    scene = Scene()
    scene.take(1, "ring", "watch")
    scene.stash(1, "ring")
    scene.take(1, "crown")
    assert {"ring", "watch"} <= scene.imagined_in_rivals_safe() <= {"ring", "watch", "coin-1"}


@pytest.mark.parametrize("in_hand", [[], ["ring"]])
def test_an_object_better_than_a_pickpocket_found_must_be_in_a_safe(in_hand):
    scene = Scene()
    scene.take(1, "crown", "cage", *in_hand)
    scene.stash(1, "cage", "crown")
    assert not all("crown" in safe for safe in scene.imagined_in_rivals_safe())
    scene.take(0, "pickpocket")
    scene.move(0, "use", card="pickpocket", seat=1, safe=0)
    imagined = scene.imagined_in_rivals_safe()
    assert {"cage crown", "crown cage"} <= imagined
    assert all("crown" in safe for safe in imagined)


def test_a_card_better_than_the_dog_took_must_be_in_a_safe():
    scene = Scene()
    scene.take(0, "dog")
    scene.stash(0, "dog")
    scene.take(1, "crown", "ring", "watch", "dynamite")
    scene.stash(1, "crown")
    scene.move(1, "use", card="dynamite", seat=0, safe=0)
    assert scene.imagined_in_rivals_safe() == {"crown"}


def test_a_card_that_a_cage_sent_back_is_known_to_be_on_top():
    scene = Scene()
    scene.take(1, "crown", "cage", "ring", "painting")
    scene.stash(1, "ring", "cage", "crown")
    scene.game.players[0].abilities = {"red": 3, "green": 0, "yellow": 0}
    scene.move(0, "rob", seat=1, safe=0, cubes=cubes("rrr"))
    scene.move(0, "draw")
    imagined = scene.imagined_in_rivals_safe()
    assert {"ring crown", "painting crown"} <= imagined
    assert all(safe.endswith("crown") for safe in imagined)


def test_an_imagined_game_can_be_played_on_and_leaves_the_sight_alone():
    rng = Random(0)
    for game, histories in steps(TELLING, BOTS[:2], seed=2):
        if not game.reason and (game.step % 40 == 0 or game.theft):
            sight = sight_of(game, histories[0], seat=0)
            before, world = repr(sight), Worlds(TELLING, sight).imagine(rng)
            for _ in range(10):
                if world.to_act is not None:
                    apply(world, LEVELS["random"](sight_of(world), rng))
            assert repr(sight) == before
