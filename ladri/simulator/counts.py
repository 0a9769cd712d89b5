"""Counting what happens in games between bots, in whole numbers, whose sums are exact."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from math import ceil
from typing import NamedTuple

from ladri.local.recorded_game import RecordedGame
from protocol.views import View
from server.game.deck import Deck
from server.game.state import Secret
from server.game.turns import outcome

WIN = 12  # a win is counted in twelfths, so that two, three or four winners can split it exactly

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
    """How one strategy, or one place in the turn order, did in all the games of one deal."""

    who: int
    games: int
    shares: int


@dataclass(slots=True)
class Counts:
    rounds: Counter[int] = field(default_factory=Counter)  # games, by their length
    first_thefts: Counter[int] = field(default_factory=Counter)  # games, by the theft's round
    endings: Counter[str] = field(default_factory=Counter)
    by_strategy: Counter[DealResult] = field(default_factory=Counter)
    by_order: Counter[DealResult] = field(default_factory=Counter)
    actions: Counter[str] = field(default_factory=Counter)  # by kind
    events: Counter[str] = field(default_factory=Counter)  # by kind
    cards: Counter[tuple[str, str]] = field(default_factory=Counter)  # by id and fate
    thefts: Counter[str] = field(default_factory=Counter)  # by `cubes`, or the Equipment's id
    turns: Counter[bool] = field(default_factory=Counter)  # by whether the Loot had an Object
    aimed: Counter[bool] = field(default_factory=Counter)  # turns, by whether aimed at a rival
    sales: Counter[bool] = field(default_factory=Counter)  # by whether they brought the value

    def count_position(self, deck: Deck, view: View) -> None:
        if view["phase"] == "turn":
            self.turns[not deck.objects.isdisjoint(view["loot"])] += 1

    def count_deal(self, games: Sequence[tuple[RecordedGame, list[int]]]) -> None:
        """Each finished game comes with its strategies' numbers, in turn order."""
        by_strategy, by_order = Counter[int](), Counter[int]()
        for recorded, order in games:
            result = outcome(recorded.game)
            assert result is not None
            self.rounds[recorded.game.round] += 1
            self.endings[result["reason"]] += 1
            self._count_moves(recorded)
            for seat in result["winners"]:
                place = (seat - recorded.moves[0]["seat"]) % len(order)
                by_order[place] += WIN // len(result["winners"])
                by_strategy[order[place]] += WIN // len(result["winners"])
        for who in order:
            self.by_strategy[DealResult(who, len(games), by_strategy[who])] += 1
            self.by_order[DealResult(who, len(games), by_order[who])] += 1

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    def _count_moves(self, recorded: RecordedGame) -> None:
        deck, means = recorded.game.deck, "cubes"
        seats, turns, theft_rounds = len(recorded.game.players), 0, []
        for move, news in zip(recorded.moves, recorded.news[1:], strict=True):
            action = move["action"]
            self.actions[action["kind"]] += 1
            if action["kind"] not in ("draw", "stop", "rekey"):
                turns += 1
                self.aimed[action.get("seat", move["seat"]) != move["seat"]] += 1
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
                    theft_rounds.append(ceil(turns / seats))
                elif event["kind"] == "turn_lost":
                    turns += 1
        self.first_thefts.update(theft_rounds[:1])
