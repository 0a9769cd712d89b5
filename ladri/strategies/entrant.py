"""What all entrants have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from protocol.cards import Catalogue
from protocol.server_messages import State


class EntrantFailed(Exception):
    """The message follows the entrant's name in a sentence. `output` is its own to explain."""

    def __init__(self, message: str, output: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.output = output


class Seating(NamedTuple):
    """What an entrant is told before a game. `seed` is its own, and not the deal's."""

    cards: Catalogue
    seat: int
    seats: int
    seed: int


class Entrant(ABC):
    """Plays one game after another. Any method but `close` may raise EntrantFailed."""

    def load(self) -> None:  # noqa: B027
        """Once, before any game."""

    @abstractmethod
    def begin(self, seating: Seating) -> None: ...

    @abstractmethod
    def choose(self, state: State) -> object:
        """Whatever it answers, which has yet to be checked."""

    def finish(self, state: State) -> None:  # noqa: B027
        """The game is over."""

    def close(self) -> None:  # noqa: B027
        """End its processes, at any moment."""
