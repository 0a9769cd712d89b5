"""One of our own bots, in this process."""

from typing import cast

from ladri.local.strategy import BuiltInBot, BuiltInLevel
from ladri.strategies.entrant import Entrant, Seating
from protocol.server_messages import State


class BuiltInEntrant(Entrant):
    def __init__(self, level: str) -> None:
        self._level = cast(BuiltInLevel, level)

    def begin(self, seating: Seating) -> None:
        self._bot, self._cards = BuiltInBot(self._level, seating.seed), seating.cards

    def choose(self, state: State) -> object:
        return self._bot(state, self._cards)
