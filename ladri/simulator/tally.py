"""Counting what happens in games between bots. Whole numbers only, so order cannot matter."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields

from server.game.state import Game, Secret
from server.game.turns import outcome

WIN = 12  # the shares of one win: two, three or four winners split it exactly

# What can become of a card, by the event that says so.
FATES = {
    "took": "taken",
    "sold": "sold",
    "you_stashed": "stashed",
    "stole": "stolen",
    "used": "used",
    "trap_sprung": "used",
}


@dataclass(slots=True)
class Tally:
    rounds: Counter[int] = field(default_factory=Counter)  # games, by their length
    endings: Counter[str] = field(default_factory=Counter)
    by_bot: Counter[int] = field(default_factory=Counter)  # shares of wins
    by_order: Counter[int] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)  # by kind
    cards: Counter[tuple[str, str]] = field(default_factory=Counter)  # by id and fate

    def watch(self, match: Iterator[Game], order: list[int]) -> None:
        """Count a game. `order` has the bots' numbers, in turn order."""
        game = next(match)
        first = game.turn
        for game in match:
            self._count_news(game)
        result = outcome(game)
        assert result is not None
        self.rounds[game.round] += 1
        self.endings[result["reason"]] += 1
        for seat in result["winners"]:
            place, share = (seat - first) % len(order), WIN // len(result["winners"])
            self.by_order[place] += share
            self.by_bot[order[place]] += share

    def add(self, other: "Tally") -> None:
        for counter in fields(self):
            getattr(self, counter.name).update(getattr(other, counter.name))

    def _count_news(self, game: Game) -> None:
        for item in game.news:
            event = item.private if isinstance(item, Secret) else item
            self.events[event["kind"]] += 1
            if fate := FATES.get(event["kind"]):
                self.cards[str(event.get("card")), fate] += 1
            if event["kind"] == "trained" or event["kind"] == "you_upgraded":
                self.cards.update((coin, "used") for coin in event["pay"])
            elif event["kind"] == "sold":
                self.cards.update((coin, "taken") for coin in event["coins"])
