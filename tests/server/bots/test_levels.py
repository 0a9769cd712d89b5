"""What holds of every level."""

import pickle
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

import pytest

from protocol.cards import COLOURS
from server.bots.hard import choose_by_search
from server.bots.levels import LEVELS
from server.game.deck_file import standard_deck
from tests.server.bots.sights import decisions, sight_of

QUICK = LEVELS | {"hard": partial(choose_by_search, work=20)}


def some_decisions():
    return islice(decisions(standard_deck(), [LEVELS["normal"]] * 3, seed=3), 0, None, 6)


def with_other_secrets(game, seat, rng):
    """The rivals' cards and the deck are dealt again, and hidden cubes are chosen again."""
    other = game.copy()
    rivals = [player for player in other.players if player is not other.players[seat]]
    places = [other.pile, *(p.hand for p in rivals), *(s.cards for p in rivals for s in p.safes)]
    cards = [card for place in places for card in place]
    rng.shuffle(cards)
    for place in places:
        for index in range(len(place)):
            place[index] = cards.pop()
    for safe in (safe for player in rivals for safe in player.safes):
        safe.combination = [cube or rng.choice(COLOURS) for cube in safe.revealed]
    return other


@pytest.mark.parametrize("level", QUICK)
def test_hidden_state_cannot_change_a_choice(level):
    for game, sight in some_decisions():
        other = with_other_secrets(game, sight.seat, Random(game.step))
        assert other != game
        # Through a pickle, as the server sends it: nothing in it leads back to the game.
        twin = pickle.loads(pickle.dumps(sight_of(other, sight.history)))
        assert QUICK[level](twin, Random(1)) == QUICK[level](sight, Random(1))


@pytest.mark.parametrize("level", QUICK)
def test_a_bot_edits_nothing_that_it_is_given(level):
    for _, sight in some_decisions():
        before = deepcopy(sight)
        QUICK[level](sight, Random(1))
        assert sight == before


@pytest.mark.parametrize("level", ["random", "normal"])
def test_the_quick_levels_need_no_history(level):
    for _, sight in some_decisions():
        forgetful = replace(sight, history=[])
        assert LEVELS[level](forgetful, Random(1)) == LEVELS[level](sight, Random(1))
