import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from ladri import BuiltInBot, LocalGame
from ladri.gym import SeatEnv, as_strategy


def play(env, seed, choose):
    """The reward at each step of one game."""
    (observation, _), rewards, over = env.reset(seed=seed), [], False
    while not over:
        observation, reward, over, truncated, info = env.step(
            choose(observation, env.action_masks())
        )
        assert not truncated
        assert info["action_mask"].tolist() == env.action_masks().tolist()
        rewards.append(reward)
    return rewards


def any_legal(observation, mask):
    legal = np.flatnonzero(mask)
    return legal[int(observation @ np.arange(len(observation))) % len(legal)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [{}, {"opponents": ["random", "normal"], "deck": "quick", "house_rules": {"abilities": 3}}],
)
def test_it_passes_gymnasiums_own_check(options):
    check_env(gymnasium.make("ladri.gym:Ladri-v0", **options).unwrapped)


def test_the_reward_is_the_learners_whoever_moved_last():
    env, seen = SeatEnv("random", deck="quick"), set()
    for seed in range(12):
        *early, last = play(env, seed, any_legal)
        winners = env.game.result["winners"]
        assert (set(early), last) == ({0}, (0 in winners) - (1 in winners))
        seen.add((last, env.game.replay()["moves"][-1]["seat"]))
    assert seen >= {(1, 1), (-1, 0)}


def test_an_opponent_may_be_a_strategy_which_hears_the_result():
    results = []

    class Mine(BuiltInBot):
        def game_over(self, state, cards):
            results.append((state["seat"], state["result"]["scores"]))

    env = SeatEnv(["random", Mine], deck="quick")
    play(env, 1, any_legal)
    assert results == [(2, env.game.scores)]


def test_a_masked_action_loses_the_game_and_says_so():
    (env := SeatEnv()).reset(seed=1)
    _, reward, over, _, info = env.step(np.flatnonzero(~env.action_masks())[0])
    assert (reward, over, info["reason"]) == (-1, True, "masked")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_a_policy_plays_as_a_strategy_just_as_it_did_in_the_environment():
    def rival(state, cards):
        offer = state["offers"][state["step"] % len(state["offers"])]
        return {"kind": offer["kind"], **{k: values[-1] for k, values in offer["options"].items()}}

    env = SeatEnv(rival, deck="quick")
    for seed in range(3):
        play(env, seed, any_legal)
        game, strategies = LocalGame(2, seed, "quick"), [as_strategy(any_legal)(), rival]
        while game.to_act is not None:
            game.act(strategies[game.to_act](game.decision(), game.cards))
        assert game.replay() == env.game.replay()
