"""What a simulation is to play."""

from dataclasses import dataclass
from pathlib import Path

from server.game.deck import Deck

MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class Plan:
    decks: list[Deck]  # every game is played with each
    strategies: list[str]  # as the command line names them
    games: range  # their numbers, from 0
    seed: int
    denied: tuple[str, ...] = ()  # kinds of action and card ids, for the first strategy
    patience: float = 10.0
    replays: Path | None = None

    def deals(self) -> list[range]:
        """The games, in runs that share a deal: one for each rotation of the strategies."""
        seats, first, end = len(self.strategies), self.games.start, self.games.stop
        starts = range(first - first % seats, end, seats)
        return [range(max(start, first), min(start + seats, end)) for start in starts]

    def deal_seed(self, number: int) -> int:
        return self.seed * MAX_GAMES + number // len(self.strategies)

    def order(self, number: int) -> list[int]:
        """The strategies' numbers, in that game's turn order."""
        seats = len(self.strategies)
        return [(number + place) % seats for place in range(seats)]
