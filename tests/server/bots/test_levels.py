"""What holds of every level."""

from copy import deepcopy
from dataclasses import replace
from itertools import islice
from random import Random
from typing import get_args

import pytest

from protocol.actions import all_actions
from protocol.cards import COLOURS
from protocol.client_messages import BotLevel
from server.bots.levels import LEVELS
from server.bots.normal import choose_honestly
from tests.server.bots.sights import decisions, sight_of
from tests.server.game.positions import under_some_rules


def some_decisions():
    return islice(decisions(under_some_rules(6), [LEVELS["normal"]] * 3, seed=3), 0, None, 6)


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


@pytest.mark.parametrize("level", LEVELS)
def test_hidden_state_cannot_change_a_choice(level):
    for game, sight in some_decisions():
        other = with_other_secrets(game, sight.seat, Random(game.step))
        assert other != game
        twin = sight_of(other, sight.history)
        assert LEVELS[level](twin, Random(1)) == LEVELS[level](sight, Random(1))


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_edits_nothing_that_it_is_given(level):
    for _, sight in some_decisions():
        before = deepcopy(sight)
        LEVELS[level](sight, Random(1))
        assert sight == before


@pytest.mark.parametrize("level", ["random", "normal"])
def test_the_quick_levels_need_no_history(level):
    for _, sight in some_decisions():
        forgetful = replace(sight, history=[])
        assert LEVELS[level](forgetful, Random(1)) == LEVELS[level](sight, Random(1))


@pytest.mark.parametrize("bot", [*LEVELS.values(), choose_honestly])
def test_a_bot_keeps_to_any_subset_of_its_offers(bot):
    rng = Random(0)
    for _, sight in some_decisions():
        some = rng.sample(sight.offers, rng.randint(1, len(sight.offers)))
        for offered in [some, *([offer] for offer in sight.offers)]:
            assert bot(replace(sight, offers=offered), rng) in all_actions(offered)


def test_there_is_a_bot_for_each_level_of_the_protocol():
    assert tuple(LEVELS) == get_args(BotLevel)
