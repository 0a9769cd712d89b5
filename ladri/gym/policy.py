"""A policy that was trained on observations, as a strategy that is given states."""

from collections.abc import Callable
from typing import SupportsInt

import numpy as np
from numpy.typing import NDArray

from ladri.aec.action_space import ActionNumbers
from ladri.aec.observation import Observer
from ladri.local.local_game import load_deck
from ladri.local.strategy import Strategy
from protocol.actions import Action
from protocol.cards import Catalogue
from protocol.server_messages import State
from server.bots.memory import Memory

Policy = Callable[[NDArray[np.float32], NDArray[np.bool_]], SupportsInt]


def as_strategy(policy: Policy) -> Callable[[], Strategy]:
    """A strategy's class, from a function that turns an observation and a mask into a number."""

    class PolicyStrategy:
        _memory: Memory | None = None

        def __call__(self, state: State, cards: Catalogue) -> Action:
            view, offers = state["view"], state["offers"]
            if self._memory is None:
                deck = load_deck(cards, view["house_rules"])
                seat, seats = state["seat"] or 0, len(view["players"])
                self._numbers = ActionNumbers(deck, seat, seats)
                self._observer = Observer(deck.cards, seat, seats)
                self._memory = Memory(deck, seats)
            self._memory.follow(state["events"])
            mask = np.zeros(len(self._numbers), bool)
            mask.put(self._numbers.legal(offers), True)
            number = int(policy(self._observer.observe(view, self._memory), mask))
            if not mask[number]:
                raise ValueError(f"the policy chose the action {number}, which is masked out")
            return self._numbers.action(number, offers)

    return PolicyStrategy
