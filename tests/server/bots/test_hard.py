import json
from itertools import islice
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from bench.bots import opponents
from bench.bots.networks import Policy
from bench.bots.self_play import Batch
from ladri.commands import main
from server.bots.candidates import candidates
from server.bots.hard.features import GROUPS, POSITION_FEATURES, Situation
from server.bots.hard.policy import nearest_game, scores, trained_weights
from server.bots.hard.wealth import Appraiser
from server.bots.levels import LEVELS
from server.bots.memory import Holdings, Memory
from server.game.deck_file import BUILT_IN, built_in
from tests.server.bots.sights import decisions, wins
from tests.server.game.positions import EVERY_CARD

HARD, NORMAL = LEVELS["hard"], LEVELS["normal"]


def some_choices():
    for _, sight in islice(decisions(EVERY_CARD, [NORMAL] * 3, seed=1), 0, None, 5):
        memory = Memory(EVERY_CARD, 3, sight.history)
        position = Situation(sight.view, sight.seat, memory, Appraiser(EVERY_CARD))
        yield position, candidates(sight, Random(0))


def batch_of(choices):
    batch = Batch()
    for position, actions in choices:
        batch.add(position, actions)
    return batch.decisions()


@pytest.mark.parametrize(("deck", "games"), [("standard", 16), ("quick", 50)])
def test_it_beats_normal_in_two_games_of_three(deck, games):
    assert wins(built_in(deck), [HARD, NORMAL], games) >= games * 2 / 3


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hoarder", "rusher", "thief"])
def test_it_beats_an_opponent_that_it_never_met_in_training(name):
    bots = f"hard,{opponents.__file__}:{name}"
    ran = CliRunner().invoke(main, ["simulate", "--games=60", "--json", "--jobs=1", "--bots", bots])
    assert json.loads(ran.stdout)["wins"][0] >= 36


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deck", "seats"), [("classic", 2), ("standard", 3), ("standard", 4), ("quick", 4)]
)
def test_it_wins_well_over_its_share_among_normal_bots(deck, seats):
    assert wins(built_in(deck), [HARD] + [NORMAL] * (seats - 1), games=80) >= 1.4 * 80 / seats


def test_the_shipped_weights_fit_the_features():
    draft, quick = (trained_weights(nearest_game(built_in(d).house_rules)) for d in BUILT_IN[:2])
    assert tuple(draft["inputs"]) == tuple(quick["inputs"]) == GROUPS
    assert len(draft["trunk"][0][0]) <= len(quick["trunk"][0][0]) == 1 + POSITION_FEATURES
    assert {len(position.features()) for position, _ in some_choices()} == {POSITION_FEATURES}


def test_the_drafts_network_has_no_untrained_weights_for_the_features_added_since():
    inputs = trained_weights("draft")["inputs"]
    widths = {"take object": 5, "use locksmith": 11, "rob": 14, "draw": 10}
    assert {group: len(inputs[group][0]) - 1 for group in widths} == widths


def test_the_network_that_plays_is_the_network_that_was_trained():
    policy = Policy(np.random.default_rng(0))
    policy.outputs *= 10
    weights = policy.exported()
    for position, actions in some_choices():
        played = np.array(scores(weights, position.features(), [*map(position.describe, actions)]))
        trained = policy.forward(batch_of([(position, actions)]))
        assert played - played[0] == pytest.approx(trained - trained[0], abs=0.02)


def test_the_trainers_gradients_are_the_slopes_of_the_policy():
    rng, batch = np.random.default_rng(0), batch_of(some_choices())
    policy, first = Policy(rng), batch.starts
    slope = -np.exp(policy.forward(batch))
    slope[first] += 1
    for parameter, gradient in zip(policy.parameters, policy.backward(slope), strict=True):
        nudge = 1e-3 * gradient / np.linalg.norm(gradient)
        parameter += nudge
        above = policy.forward(batch)[first].sum()
        parameter -= 2 * nudge
        below = policy.forward(batch)[first].sum()
        parameter += nudge
        assert above - below == pytest.approx(2 * (gradient * nudge).sum(), rel=0.1)


def test_it_knows_that_a_crown_taken_since_the_last_stash_is_in_the_hand():
    holdings, appraiser = Holdings(), Appraiser(EVERY_CARD)
    holdings.gain("ring")
    holdings.stash(0)
    holdings.gain("crown")
    wealth = appraiser.rival(holdings)
    assert (wealth.score, wealth.best_object) == (appraiser.worth["ring"], appraiser.worth["crown"])
