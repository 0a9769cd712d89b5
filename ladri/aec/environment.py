"""The environment: PettingZoo's bookkeeping around a LocalGame."""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ladri.aec.action_space import ActionNumbers
from ladri.aec.observation import HIGHEST, Observer
from ladri.local_game import DeckSource, LocalGame, load_deck
from ladri.position_text import position_lines
from protocol.actions import Action
from server.bots.memory import Memory

Observation = dict[str, NDArray[Any]]


def env(
    seats: int = 2, deck: DeckSource = "standard", render_mode: str | None = None
) -> "LadriEnv":
    """A new environment. Call `reset` before anything else."""
    return LadriEnv(seats, deck, render_mode)


class LadriEnv(AECEnv):  # type: ignore[misc]
    """The agent `player_N` has seat N of `game`, which is there to be read or copied."""

    metadata: ClassVar = {"name": "ladri_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, seats: int = 2, deck: DeckSource = "standard", render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the render_mode is None or 'ansi', not {render_mode!r}")
        self.render_mode = render_mode
        self._deck, self._seeds = load_deck(deck), Random()
        self._numbers, self._observer = ActionNumbers(self._deck, seats), Observer(self._deck.cards)
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.reset()
        shape = self.observe(self.agent_selection)["observation"].shape
        self.action_spaces = {agent: spaces.Discrete(len(self._numbers)) for agent in self.agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, HIGHEST, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self._numbers),), np.int8),
            )
            for agent in self.agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, the deal is that of `LocalGame`, and later resets follow from it."""
        if seed is not None:
            self._seeds.seed(seed := int(seed))
        seats = len(self.possible_agents)
        deal = self._seeds.getrandbits(256) if seed is None else seed
        self.game = LocalGame(seats, deal, self._deck.cards)
        self._memory = Memory(self._deck, seats)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take_in_step()

    def observe(self, agent: str) -> Observation:
        seat, mask = self.possible_agents.index(agent), np.zeros(len(self._numbers), np.int8)
        if seat == self._seat:
            view = self._state["view"]
            mask[list(self._legal)] = 1
        else:
            view = self.game.state(seat)["view"]
        return {
            "observation": self._observer.observe(view, seat, self._memory),
            "action_mask": mask,
        }

    def step(self, action: int | np.integer[Any] | None) -> None:
        """Raises ValueError, and changes nothing, if the action is masked out."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is still playing, and needs an action")
        self.game.act(self.decode(int(action)))
        self._take_in_step()
        if result := self.game.result:
            seats, winners = self.game.seats, result["winners"]
            for seat, agent in enumerate(self.agents):
                share = (seat in winners) / len(winners)
                self.rewards[agent] = (share * seats - 1) / (seats - 1)
                self.terminations[agent] = True
                self.infos[agent] = {"score": result["scores"][seat], "reason": result["reason"]}
            self._accumulate_rewards()

    def decode(self, number: int) -> Action:
        """The action that a number stands for now. Raises ValueError if it is masked out."""
        if number not in self._legal:
            raise ValueError(f"the action {number} is masked out for {self.agent_selection}")
        return self._numbers.action(number, self._legal[number], self._seat)

    def encode(self, action: Action) -> int:
        """The number of an action that is on offer now. Raises ValueError for any other."""
        number = self._numbers.number(action, self._seat)
        if number is None or number not in self._legal:
            raise ValueError(f"{action} is not on offer to {self.agent_selection}")
        return number

    def render(self) -> str | None:
        """The position as the agent to act sees it."""
        return "\n".join(position_lines(self._state)) if self.render_mode else None

    def close(self) -> None:
        """It holds no resource."""

    def _take_in_step(self) -> None:
        self._seat = self.game.to_act or 0
        self._state = self.game.state(self._seat)
        self._memory.follow(self._state["events"])
        self._legal = self._numbers.legal(self._state["offers"], self._seat)
        self.agent_selection = self.possible_agents[self._seat]
