"""The environment: PettingZoo's bookkeeping around a game."""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from ladri.aec.action_space import ActionNumbers
from ladri.aec.observation import HIGHEST, Observer
from ladri.local.local_game import DeckSource, LocalGame, RuleChanges, copied, load_deck
from ladri.local.plain_data import plain
from ladri.local.position_text import position_lines
from ladri.local.recorded_game import RecordedGame, seeded_deal
from protocol.actions import Action
from server.bots.memory import Memory
from server.game.offers import offers
from server.game.turns import outcome
from server.game.views import events, view


class LadriEnv(AECEnv):  # type: ignore[misc]
    """The agent `player_N` has seat N."""

    metadata: ClassVar = {"name": "ladri_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self,
        seats: int = 2,
        deck: DeckSource = "standard",
        render_mode: str | None = None,
        house_rules: RuleChanges | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the render_mode is None or 'ansi', not {render_mode!r}")
        if seats not in (2, 3, 4):
            raise ValueError(f"a game has 2 to 4 seats, not {seats!r}")
        self.render_mode = render_mode
        self._deck, self._seeds = load_deck(deck, house_rules), Random()
        self._numbers = [ActionNumbers(self._deck, seat, seats) for seat in range(seats)]
        self._observers = [Observer(self._deck.cards, seat, seats) for seat in range(seats)]
        self._size = len(self._numbers[0])
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.reset()
        shape = self.observe(self.agent_selection)["observation"].shape
        self.action_spaces = {agent: spaces.Discrete(self._size) for agent in self.agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, HIGHEST, shape, np.float32),
                action_mask=spaces.Box(0, 1, (self._size,), np.int8),
            )
            for agent in self.agents
        }

    @property
    def game(self) -> LocalGame:
        """A copy of the game as it stands."""
        return LocalGame._around(self._recorded.copy())

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, the deal is that of `LocalGame`, and later resets follow from it."""
        if seed is not None:
            self._seeds.seed(seed := int(seed))
        seats = len(self.possible_agents)
        deal = seeded_deal(self._seeds.getrandbits(256) if seed is None else seed, seats)
        self._recorded = RecordedGame.dealt(self._deck, deal)
        self._memory = Memory(self._deck, seats)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take_in_step()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        if agent not in self.possible_agents:
            raise ValueError(f"the agents are {', '.join(self.possible_agents)}, not {agent!r}")
        seat, mask = self.possible_agents.index(agent), np.zeros(self._size, np.int8)
        if seat == self._seat:
            mask.put(self._legal, 1)
        known = self._observers[seat].observe(view(self._recorded.game, seat), self._memory)
        return {"observation": known, "action_mask": mask}

    def step(self, action: int | np.integer[Any] | None) -> None:
        """Raises ValueError, and changes nothing, if the action is masked out."""
        if self.truncations[self.agent_selection]:
            # A wrapper has stopped this agent, and the others cannot play on without it.
            self.truncations.update(dict.fromkeys(self.agents, True))
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is still playing, and needs an action")
        if isinstance(action, dict):
            raise ValueError("step takes a number: `encode` gives that of an action")
        chosen = self._action(int(action))
        self._recorded.record({"seat": self._seat, "action": chosen, "timed_out": False})
        self._take_in_step()

    def act(self, action: Action) -> None:
        """Like `step`, but for an action as a strategy gives it. Raises Refused."""
        self._recorded.act(self._seat, self._recorded.game.step, action)
        self._take_in_step()

    def decode(self, number: int) -> Action:
        """The action that a number stands for now. Raises ValueError if it is masked out."""
        return copied(self._action(int(number)))

    def encode(self, action: Action) -> int:
        """The number of an action that is on offer now. Raises ValueError for any other."""
        number = self._numbers[self._seat].number(plain(action))
        if number is None or number not in self._legal:
            raise ValueError(f"{action} is not on offer to {self.agent_selection}")
        return number

    def render(self) -> str | None:
        """The position as the agent to act sees it."""
        state = self._recorded.decision(self._seat)
        return "\n".join(position_lines(state)) if self.render_mode else None

    def close(self) -> None:
        """PettingZoo requires this method, but there is nothing to release."""

    def _action(self, number: int) -> Action:
        if not 0 <= number < self._size:
            raise ValueError(f"the actions are 0 to {self._size - 1}, not {number}")
        if number not in self._legal:
            raise ValueError(f"the action {number} is masked out for {self.agent_selection}")
        return self._numbers[self._seat].action(number, self._offers)

    def _take_in_step(self) -> None:
        game = self._recorded.game
        self._seat, self._offers = game.to_act or 0, offers(game)
        self._legal = self._numbers[self._seat].legal(self._offers)
        self._memory.follow(events(game.news, None))
        self.agent_selection = self.possible_agents[self._seat]
        if result := outcome(game):
            seats, winners = len(self.agents), result["winners"]
            for seat, agent in enumerate(self.agents):
                share = (seat in winners) / len(winners)
                self.rewards[agent] = (share * seats - 1) / (seats - 1)
                self.terminations[agent] = True
                self.infos[agent] = {"score": result["scores"][seat], "reason": result["reason"]}
            self._accumulate_rewards()
