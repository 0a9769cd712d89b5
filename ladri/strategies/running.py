"""A strategy as the simulator and `ladri bot` drive it, and what is said when it fails."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import cast

from ladri.local.position_text import position_lines
from ladri.local.recorded_game import RecordedGame
from ladri.local.strategy import BuiltInBot, BuiltInLevel
from ladri.processes.client_process import escaped
from protocol.actions import Offer
from protocol.cards import Catalogue
from protocol.server_messages import State


class StrategyFailed(Exception):
    """The message follows the strategy's name in a sentence, and `details` are lines under it."""

    def __init__(self, message: str, details: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.details = details

    def report(self, name: str, state: State | None = None) -> str:
        """For the strategy's author, with the position in which it failed, if there is one."""
        lines = [f"{name} {self}.", *(f"  {line}" for line in self.details)]
        if state:
            lines += position_lines(state)
        return "\n".join(map(escaped, lines))


def illegal_move(action: object, reason: str) -> StrategyFailed:
    return StrategyFailed("made an illegal move", [f"{action!r:.600}", reason])


def restricted(offers: list[Offer], denied: tuple[str, ...]) -> list[Offer]:
    """The offers that need none of the denied kinds of action or cards. There may be none."""
    allowed: list[Offer] = []
    for offer in offers:
        options = offer["options"]
        if "card" in options:
            options = options | {"card": [id_ for id_ in options["card"] if id_ not in denied]}
        if offer["kind"] not in denied and all(options.values()):
            allowed.append({**offer, "options": options})
    return allowed


class RunningStrategy(ABC):
    """Plays one game after another. Any method but `close` may raise StrategyFailed."""

    keeps_records = False  # whether it learns or writes a file, which is known once it is loaded

    def load(self) -> None:  # noqa: B027
        """Called once, before any game."""

    def begin(self, cards: Catalogue, seed: int) -> None:  # noqa: B027
        """Called before each game. The seed is the strategy's own, and not that of the deal."""

    def sit(  # noqa: B027
        self, recorded: RecordedGame, seed: int, seat: int, denied: tuple[str, ...]
    ) -> None:
        """The simulator calls this after `begin`. A `cmd:` strategy opens its real table here."""

    @abstractmethod
    def choose(self, state: State) -> object:
        """Its answer, which has yet to be checked."""

    def game_over(self, state: State) -> None:  # noqa: B027
        """Called with the last state of each game."""

    def close(self) -> None:  # noqa: B027
        """End its processes. This may be called at any moment, and from any thread."""


class BuiltInStrategy(RunningStrategy):
    """One of ladri's own bots, in this process."""

    def __init__(self, level: str) -> None:
        self._level = cast(BuiltInLevel, level)

    def begin(self, cards: Catalogue, seed: int) -> None:
        self._bot, self._cards = BuiltInBot(self._level, seed), cards

    def choose(self, state: State) -> object:
        return self._bot(state, self._cards)
