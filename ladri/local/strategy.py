"""Strategies: what chooses a seat's moves, from that seat's states alone."""

import random
from collections.abc import Callable
from typing import Literal, cast

from ladri.local.plain_data import plain
from protocol.actions import Action
from protocol.cards import Catalogue
from protocol.client_messages import BotLevel
from protocol.events import Event
from protocol.server_messages import State
from server.bots.levels import LEVELS
from server.bots.normal import choose_honestly
from server.bots.sight import Bot, Sight

Strategy = Callable[[State, Catalogue], Action]
BuiltInLevel = BotLevel | Literal["honest"]

BUILT_IN_BOTS = {**cast(dict[str, Bot], LEVELS), "honest": choose_honestly}


class BuiltInBot:
    """One of ladri's own bots, as a strategy for one seat in one game."""

    def __init__(self, level: BuiltInLevel = "normal", seed: int | None = None) -> None:
        self._choose = built_in_bot(level)
        self._rng = random.Random(random.getrandbits(64) if seed is None else plain(seed))
        self._history: list[Event] = []

    def __call__(self, state: State, cards: Catalogue) -> Action:
        """It counts cards, so give it the state of every decision, even those that you override."""
        add_events(self._history, state)
        if state["seat"] is None or not state["offers"]:
            raise ValueError("this state has no offers: it is not that seat's move")
        sight = Sight(cards, state["seat"], state["view"], state["offers"], self._history)
        return self._choose(sight, self._rng)


def built_in_bot(level: str) -> Bot:
    if level not in BUILT_IN_BOTS:
        raise ValueError(f"{level!r} is not a level; use {', '.join(BUILT_IN_BOTS)}")
    return BUILT_IN_BOTS[level]


def add_events(history: list[Event], state: State) -> None:
    """Add the state's new events. Every step has an event, so a missed state can be noticed."""
    known = history[-1]["step"] if history else -1
    new = [event for event in state["events"] if event["step"] > known]
    if state["step"] < known:
        raise ValueError("the states must be those of one game, in order")
    if state["step"] > known and (not new or new[0]["step"] > known + 1):
        raise ValueError(f"the events of step {known + 1} are missing: give every state, in order")
    history += new
