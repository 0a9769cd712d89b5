"""Change only what a seat may not know, and nothing that it is sent changes."""

from collections import deque
from random import Random

import pytest

from protocol.actions import all_actions
from protocol.cards import COLOURS
from server.game.deck_file import built_in
from server.game.legality import objection
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game
from server.game.views import events, view
from tests.server.game.positions import (
    DECK,
    deal,
    play,
    player,
    position,
    random_game,
    under_some_rules,
)


def twin(game, seat, rng):
    """The game with rivals' hands, stashed cards, hidden cubes and the deck all dealt anew."""
    other = game.copy()
    rivals = [rival for index, rival in enumerate(other.players) if index != seat]
    places = [place for rival in rivals for place in [rival.hand, *(s.cards for s in rival.safes)]]
    hidden = [*other.pile, *(card for place in places for card in place)]
    rng.shuffle(hidden)
    for place in places:
        place[:] = [hidden.pop() for _ in place]
    other.pile = deque(hidden)
    for rival in rivals:
        rival.hand.sort()
        rival.heard = [{**heard, "cubes": []} for heard in rival.heard]
        for safe in rival.safes:
            safe.combination = [cube or rng.choice(COLOURS) for cube in safe.revealed]
    return other


@pytest.mark.parametrize("seed", range(9))
def test_views_offers_and_errors_owe_nothing_to_hidden_things(seed):
    rng, earlier = Random(seed), []
    for game, action in random_game(seed, 2 + seed % 3, under_some_rules(seed)):
        if action is None:
            break
        for seat in (None, game.to_act, rng.randrange(len(game.players))):
            other = twin(game, seat, rng)
            assert view(other, seat) == view(game, seat)
            if seat == game.to_act:
                assert offers(other) == offers(game)
                for tried in earlier[-5:]:
                    assert objection(other, tried) == objection(game, tried)
        earlier.append(action)


def secret_field(game, action):
    if action["kind"] == "use":
        return "cubes" if "cubes" in action and action["seat"] == game.turn else None
    return {"upgrade": "colour", "stash": "card", "rekey": "cubes"}.get(action["kind"])


@pytest.mark.parametrize("seed", range(9))
def test_events_owe_nothing_to_a_rivals_secret_choices(seed):
    rng, compared = Random(seed), 0
    for game, action in random_game(seed, 2 + seed % 3, under_some_rules(seed)):
        secret = action and secret_field(game, action)
        if not secret:
            continue
        alike = [a for a in all_actions(offers(game)) if {**a, secret: 0} == {**action, secret: 0}]
        choices = [other[secret] for other in alike]
        one, two = game.copy(), game.copy()
        apply(one, action)
        apply(two, {**action, secret: rng.choice(choices)})
        for seat in {None, *range(len(game.players))} - {game.to_act}:
            assert events(one.news, seat) == events(two.news, seat)
            assert one.reason or view(one, seat) == view(two, seat)
            compared += 1
    assert compared > 10


def test_a_stethoscope_and_a_failed_guess_tell_bystanders_nothing():
    def told(combination):
        game = position(
            player("stethoscope"), player(skills="rg"), player(safes=[f"{combination}: ring"])
        )
        play(game, "use", card="stethoscope", seat=2, safe=0)
        story = [events(game.news, seat) for seat in (1, None)]
        play(game, "rob", seat=2, safe=0, cubes=["red", "green"])
        return story, [(events(game.news, seat), view(game, seat)) for seat in (1, None)]

    assert told("ry") == told("yy") == told("gr")


def test_a_hint_tells_how_many_cubes_were_right_and_not_which():
    def told(combination):
        game = position(
            player(skills="rgy"), player(safes=[f"{combination}: ring"]), guess_hint=True
        )
        play(game, "rob", seat=1, safe=0, cubes=["red", "green", "yellow"])
        return [(events(game.news, seat), view(game, seat)) for seat in (0, None)]

    assert told("rrr") == told("ggg") == told("gry") != told("rgg")


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_deal_tells_nobody_a_rivals_starting_combinations(monkeypatch, seats):
    def told(colour):
        dealt = [[["red"] * 3] * 3] + [[[colour] * 3] * 3] * (seats - 1)
        monkeypatch.setattr("server.game.turns.starting_combinations", lambda *_: dealt)
        game = new_game(built_in("quick"), deal(0, seats))
        assert game.players[1].safes[0].combination == [colour] * 3
        return [(events(game.news, seat), view(game, seat)) for seat in (0, None)], offers(game)

    assert told("green") == told("yellow")


def test_naming_a_card_gets_the_same_error_wherever_it_is():
    game = position(player("ring", ["r"]), player("crown", ["r: dog"]), pile="gas")
    errors = {
        objection(game, {"kind": "stash", "card": card, "safe": 0})
        for card in DECK.cards.keys() - {"ring"} | {"moon"}
    }
    assert errors == {'stash: here `card` must be one of "ring"'}
