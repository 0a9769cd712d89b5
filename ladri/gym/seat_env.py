"""The environment: the opponents' moves are part of each step, so every reward is the learner's."""

from collections.abc import Callable, Sequence
from typing import Any, SupportsInt

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ladri.aec.environment import LadriEnv
from ladri.local.local_game import DeckSource, LocalGame, RuleChanges
from ladri.local.strategy import BuiltInBot, Strategy, built_in_bot

Opponent = str | Strategy | Callable[[], Strategy]
Observation = NDArray[np.float32]

_LEARNER = "player_0"


class SeatEnv(gymnasium.Env[Observation, np.int64]):
    """The learner has seat 0, and each opponent is a level, a strategy, or a strategy's class."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponents: Opponent | Sequence[Opponent] = "normal",
        deck: DeckSource = "standard",
        house_rules: RuleChanges | None = None,
        render_mode: str | None = None,
    ) -> None:
        several = isinstance(opponents, Sequence) and not isinstance(opponents, str)
        self._opponents: list[Any] = [*opponents] if several else [opponents]  # type: ignore[misc]
        for opponent in self._opponents:
            if not callable(opponent):
                built_in_bot(opponent)  # which refuses an unknown level
        self._table = LadriEnv(len(self._opponents) + 1, deck, render_mode, house_rules)
        self._over = True
        self.render_mode = render_mode
        self.action_space = self._table.action_space(_LEARNER)
        self.observation_space = self._table.observation_space(_LEARNER)["observation"]

    @property
    def game(self) -> LocalGame:
        """A copy of the game as it stands."""
        return self._table.game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=None if seed is None else int(seed))
        self._table.reset(self._new_seed() if seed is None else seed)
        self._cards = self.game.cards
        self._strategies = [self._strategy(opponent) for opponent in self._opponents]
        return self._play_opponents()

    def step(self, action: SupportsInt) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A masked action loses the game, since Gymnasium's own tools sample with no mask."""
        if self._over:
            raise gymnasium.error.ResetNeeded("no game is under way: call `reset`")
        if not (0 <= int(action) < len(self._mask) and self._mask[int(action)]):
            self._over = True
            observation, info = self._observe()
            return observation, -1.0, True, False, info | {"reason": "masked"}
        self._table.step(int(action))
        observation, info = self._play_opponents()
        return observation, self._table.rewards[_LEARNER], self._over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action that is legal now. sb3-contrib looks for a method of this name."""
        return self._mask.astype(bool)

    def render(self) -> Any:
        return self._table.render()

    def _new_seed(self) -> int:
        return int(self.np_random.integers(2**63))

    def _strategy(self, opponent: Any) -> Strategy:
        if isinstance(opponent, str):
            return BuiltInBot(opponent, self._new_seed())  # type: ignore[arg-type]
        strategy: Strategy = opponent() if isinstance(opponent, type) else opponent
        return strategy

    def _play_opponents(self) -> tuple[Observation, dict[str, Any]]:
        while seat := (game := self.game).to_act:
            self._table.act(self._strategies[seat - 1](game.decision(), self._cards))
        self._over = seat is None
        if self._over:
            for seat, strategy in enumerate(self._strategies, 1):
                if game_over := getattr(strategy, "game_over", None):
                    game_over(game.decision(seat), self._cards)
        return self._observe()

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        seen = self._table.observe(_LEARNER)
        self._mask = seen["action_mask"]
        return seen["observation"], {
            "action_mask": self._mask.copy(),
            **self._table.infos[_LEARNER],
        }
