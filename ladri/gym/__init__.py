"""One seat of the game as a Gymnasium environment. docs/pettingzoo.md describes it."""

import ladri.aec  # noqa: F401 - it says what to install, if that is missing

# isort: split
from gymnasium import register

from ladri.gym.policy import as_strategy
from ladri.gym.seat_env import SeatEnv

__all__ = ["SeatEnv", "as_strategy"]

register("Ladri-v0", entry_point="ladri.gym:SeatEnv")
