from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import BaseWrapper

from ladri import LocalGame, aec, all_actions
from tests.ladri.local_games import EVERY_CARD

# api_test says these of every environment with a mask, except PettingZoo's own.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent probably"
)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_passes_pettingzoos_own_tests(seats):
    api_test(aec.env(seats), num_cycles=500)
    seed_test(lambda: aec.env(seats), num_cycles=100)


def without_coins(action):
    return repr(sorted((k, v) for k, v in action.items() if k not in ("pay", "coins")))


@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (2, {}),
        (4, {"safe_levels": [3, 1, 0], "abilities": 3, "extra_cards": 9, "guess_hint": True}),
    ],
)
def test_the_mask_is_what_is_on_offer_and_the_rewards_sum_to_zero(seats, rules):
    env, rng, rewards = aec.env(seats, EVERY_CARD, house_rules=rules), Random(1), {}
    env.reset(seed=seats)
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, info = env.last()
        numbers = np.flatnonzero(observation["action_mask"])
        offered = list(all_actions(env.game.offers))
        assert sorted(without_coins(env.decode(number)) for number in numbers) == sorted(
            set(map(without_coins, offered))
        )
        assert {env.encode(action) for action in offered} == set(numbers)
        env.step(None if over else env.encode(env.game.suggest("normal", rng)))
    assert sum(rewards.values()) == pytest.approx(0)
    assert max(rewards, key=rewards.get) == f"player_{env.game.result['winners'][0]}"
    assert info["reason"] == env.game.result["reason"]


def test_an_observation_shows_the_seats_own_secrets_and_no_rivals():
    def after(colour, card):
        env = aec.env()
        env.reset(seed=1)
        owner, loot = env.agent_selection, env.game.decision()["view"]["loot"]
        for action in [
            {"kind": "upgrade", "safe": 0, "colour": colour},
            {"kind": "train", "colour": "red"},
            {"kind": "take", "card": loot[0]},
            {"kind": "train", "colour": "green"},
            {"kind": "stash", "card": card or loot[0], "safe": 0},
        ]:
            env.step(env.encode(action))
        return [
            env.observe(agent)["observation"].tolist() for agent in (owner, env.agent_selection)
        ]

    for own, rivals in (after("green", None), after("red", "coin-1")):
        assert own != after("red", None)[0]
        assert rivals == after("red", None)[1]


def test_an_observation_does_not_depend_on_what_was_observed_before():
    env, rng, made = aec.env(3), Random(1), []
    env.reset(seed=1)
    while env.game.to_act is not None:
        seen = [env.observe(agent)["observation"].tolist() for agent in env.agents]
        if len(made) % 12 == 0:
            (fresh := aec.env(3)).reset(seed=1)
            for number in made:
                fresh.step(number)
            assert [fresh.observe(agent)["observation"].tolist() for agent in env.agents] == seen
        made.append(env.encode(env.game.suggest("normal", rng)))
        env.step(made[-1])


def test_a_seed_gives_the_deal_of_a_local_game_and_the_deals_that_follow():
    env, deals = aec.env(3, render_mode="ansi"), []
    for seed in (7, None, 7, None):
        env.reset(seed)
        deals.append(env.game.decision())
    assert deals[:2] == deals[2:]
    assert LocalGame(3, 7).decision() == deals[0] != deals[1]
    assert "coin-1" in env.render()


@pytest.mark.parametrize("everyone", [True, False])
def test_a_game_that_a_wrapper_truncates_ends_for_every_agent(everyone):
    class TimeLimit(BaseWrapper):
        def step(self, action):
            super().step(action)
            if action is not None and self.game.step == 5:
                for agent in self.agents if everyone else [self.agent_selection]:
                    self.truncations[agent] = True

    env, stopped = TimeLimit(aec.env(3)), []
    for agent in env.agent_iter():
        if env.last()[3]:
            stopped.append(agent)
        env.step(None if agent in stopped else env.encode(env.game.suggest()))
    assert (sorted(stopped), env.game.step) == (env.possible_agents, 5)


def test_a_masked_action_is_refused_and_changes_nothing():
    env = aec.env()
    with pytest.raises(ValueError, match="masked out"):
        env.step(env.action_space("player_0").n - 1)
    assert env.game.step == 0


def test_a_wrong_action_or_agent_is_named():
    env = aec.env()
    for action, words in ((9999, "are 0 to"), ({"kind": "pass"}, "takes a number")):
        with pytest.raises(ValueError, match=words):
            env.step(action)
    with pytest.raises(ValueError, match="player_0, player_1"):
        env.observe("player0")
