"""Teach a network the quick game from nothing: pip install sb3-contrib; python train.py [STEPS]

Afterwards `train.py:Trained` is a strategy, for `ladri simulate --deck quick` or `ladri bot`.
"""

import sys
import time
from functools import cache

import numpy as np
import torch
from gymnasium.wrappers import TransformObservation
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

from ladri.gym import SeatEnv, as_strategy

MODEL = "ladri-quick.zip"
GAMES = 500  # against each opponent, to measure the wins

torch.set_num_threads(1)  # more only slow down a network this small


def new_env(opponent):
    env = SeatEnv(opponent, deck="quick")
    return TransformObservation(env, np.log1p, env.observation_space)  # counts, brought near 1


def choose(model, observation, mask):
    return model.predict(np.log1p(observation), action_masks=mask, deterministic=True)[0]


def wins(model, opponent):
    """Its share of the games, on deals that it has not trained on. A shared win counts half."""
    env, won = SeatEnv(opponent, deck="quick"), 0.0
    for seed in range(GAMES):
        (observation, _), over = env.reset(seed=10**6 + seed), False
        while not over:
            observation, reward, over, _, _ = env.step(
                choose(model, observation, env.action_masks())
            )
        won += (reward + 1) / 2
    return f"{won / GAMES:.1%} against {opponent}"


load = cache(MaskablePPO.load)
Trained = as_strategy(lambda observation, mask: choose(load(MODEL), observation, mask))

if __name__ == "__main__":
    # It starts by losing nearly every game to `normal`, so its first lessons come from `random`.
    envs = DummyVecEnv([lambda: new_env("random")] * 8 + [lambda: new_env("normal")] * 24)
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        learning_rate=lambda left: 1e-3 * left,
        n_steps=128,
        batch_size=512,
        n_epochs=4,
        ent_coef=0.005,
        policy_kwargs={"net_arch": [128, 128]},
        seed=1,
    )
    print("Before:", wins(model, "random"), "and", wins(model, "normal"), flush=True)
    start = time.process_time()
    model.learn(int(sys.argv[1]) if sys.argv[1:] else 500_000)
    print(f"Training took {time.process_time() - start:.0f} s of CPU time.")
    model.save(MODEL)
    print("After:", wins(model, "random"), "and", wins(model, "normal"))
