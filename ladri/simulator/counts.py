"""Counting what happens in games between bots. Whole numbers only, so order cannot matter."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from ladri.local.recorded_game import RecordedGame
from protocol.views import View
from server.game.deck import Deck
from server.game.state import Secret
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


class DealResult(NamedTuple):
    """How one entrant, or one place in the turn order, did in all the games of one deal."""

    who: int
    games: int
    shares: int


@dataclass(slots=True)
class Counts:
    rounds: Counter[int] = field(default_factory=Counter)  # games, by their length
    endings: Counter[str] = field(default_factory=Counter)
    by_entrant: Counter[DealResult] = field(default_factory=Counter)
    by_order: Counter[DealResult] = field(default_factory=Counter)
    actions: Counter[str] = field(default_factory=Counter)  # by kind
    events: Counter[str] = field(default_factory=Counter)  # by kind
    cards: Counter[tuple[str, str]] = field(default_factory=Counter)  # by id and fate
    thefts: Counter[str] = field(default_factory=Counter)  # by `cubes`, or the Equipment's id
    turns: Counter[bool] = field(default_factory=Counter)  # by whether the Loot had an Object
    sales: Counter[bool] = field(default_factory=Counter)  # by whether they brought the value

    def count_position(self, deck: Deck, view: View) -> None:
        if view["phase"] == "turn":
            self.turns[not deck.objects.isdisjoint(view["loot"])] += 1

    def count_deal(self, games: Sequence[tuple[RecordedGame, list[int]]]) -> None:
        """Each finished game comes with its entrants' numbers, in turn order."""
        by_entrant, by_order = Counter[int](), Counter[int]()
        for recorded, order in games:
            result = outcome(recorded.game)
            assert result is not None
            self.rounds[recorded.game.round] += 1
            self.endings[result["reason"]] += 1
            self._count_moves(recorded)
            for seat in result["winners"]:
                place = (seat - recorded.moves[0]["seat"]) % len(order)
                by_order[place] += WIN // len(result["winners"])
                by_entrant[order[place]] += WIN // len(result["winners"])
        for who in order:
            self.by_entrant[DealResult(who, len(games), by_entrant[who])] += 1
            self.by_order[DealResult(who, len(games), by_order[who])] += 1

    def add(self, other: "Counts") -> None:
        for counter in fields(self):
            getattr(self, counter.name).update(getattr(other, counter.name))

    def _count_moves(self, recorded: RecordedGame) -> None:
        deck, means = recorded.game.deck, "cubes"
        for move, news in zip(recorded.moves, recorded.news[1:], strict=True):
            action = move["action"]
            self.actions[action["kind"]] += 1
            if action["kind"] == "rob" or action["kind"] == "use":
                means = str(action.get("card", "cubes"))
            for item in news:
                event = item.private if isinstance(item, Secret) else item
                self.events[event["kind"]] += 1
                if fate := FATES.get(event["kind"]):
                    self.cards[str(event.get("card")), fate] += 1
                if event["kind"] == "trained" or event["kind"] == "you_upgraded":
                    self.cards.update((coin, "used") for coin in event["pay"])
                elif event["kind"] == "sold":
                    self.cards.update((coin, "taken") for coin in event["coins"])
                    self.sales[deck.worth(event["coins"]) == deck.value[event["card"]]] += 1
                elif event["kind"] == "theft_ended":
                    self.thefts[means] += 1
