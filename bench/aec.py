"""Steps a second of ladri.aec and of PettingZoo's texas_holdem_v4, with random legal moves.

python -m bench.aec      (after: pip install 'pettingzoo[classic]')
"""

from statistics import median
from time import process_time
from typing import Any

from pettingzoo import make

from ladri import aec

TURNS, SECONDS_A_TURN = 9, 0.5


def steps_a_second(env: Any) -> float:
    """PettingZoo's usual loop, in CPU time. Resets are timed, and only real moves count."""
    steps, start = 0, process_time()
    while process_time() - start < SECONDS_A_TURN:
        env.reset()
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(env.action_space(agent).sample(observation["action_mask"]))
                steps += 1
    return steps / (process_time() - start)


def main() -> None:
    envs = {"texas_holdem_v4": make("aec", "classic/texas_holdem-v4")}
    envs |= {f"ladri, {seats} seats": aec.env(seats) for seats in (2, 3, 4)}
    # In short turns, so that a change in the machine's speed touches all alike.
    turns = [[steps_a_second(env) for env in envs.values()] for _ in range(TURNS)]
    for index, name in enumerate(envs):
        rate = median(turn[index] for turn in turns)
        ratio = median(turn[index] / turn[0] for turn in turns)
        print(f"{name:<16} {rate:7,.0f} steps a second  {ratio:4.1f}x")


if __name__ == "__main__":
    main()
