"""Counting cards: where each can be, for anyone who has followed a game's events.

All see each card that enters or leaves a hand, but not which card is stashed. So each player's
cards are known, and what is hidden is which of them lie in which safe. The test of effects fails
if an effect moves cards in a way that is not followed here.
"""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count, zip_longest
from math import inf
from typing import NamedTuple

from protocol.events import Event
from protocol.shuffle import STARTING_COINS
from server.game.deck import Deck
from server.game.effects import dog, pickpocket
from server.game.state import SAFES


class Owned(NamedTuple):
    """A card in a player's hand or safes. A time counts that player's gains and stashes."""

    card: str
    since: int
    stashed_by: float = inf  # if it is known to have been in a safe at that time


class Holdings:
    """One player's cards, and when each card that is now in a safe was put there."""

    def __init__(self) -> None:
        self.owned: list[Owned] = []
        self.stashes: list[list[int]] = [[] for _ in range(SAFES)]
        self._time = count()

    def gain(self, card: str) -> None:
        self.owned.append(Owned(card, next(self._time)))

    def lose(self, card: str) -> None:
        """A card leaves the hand. We drop the newest copy, as the older may still be anywhere."""
        for owned in reversed(self.owned):
            if owned.card == card and owned.stashed_by == inf:
                self.owned.remove(owned)
                return

    def stash(self, safe: int) -> None:
        self.stashes[safe].append(next(self._time))

    def stashes_in_order(self) -> list[tuple[int, int]]:
        """The time and the safe of each stash, the earliest first."""
        return sorted([(time, safe) for safe, times in enumerate(self.stashes) for time in times])

    def put_back(self, safe: int, card: str) -> None:
        """A card that all have seen goes on top of a safe."""
        since = next(self._time)
        self.stash(safe)
        self.owned.append(Owned(card, since, next(self._time)))

    def reveal(self, safe: int, card: str) -> None:
        """The top card of a safe leaves it."""
        if self.stashes[safe]:
            time = self.stashes[safe].pop()
            if copies := [
                owned for owned in could_be_stashed(self.owned, time) if owned.card == card
            ]:
                self.owned.remove(min(copies, key=lambda one: (one.stashed_by, -one.since)))

    def searched(self, choose: Callable[[list[str]], str | None], found: str | None) -> None:
        """An effect chose `found` from the hand, so any card that it prefers was in a safe."""
        now, beside = next(self._time), [found] if found else []
        self.owned = [
            owned._replace(stashed_by=min(owned.stashed_by, now))
            if choose([owned.card, *beside]) != found
            else owned
            for owned in self.owned
        ]
        if found:
            self.lose(found)


def could_be_stashed(cards: list[Owned], time: int) -> list[Owned]:
    return [owned for owned in cards if owned.since < time < owned.stashed_by]


class Memory:
    """The count for a whole game. It reads only what is public, so all seats can share one."""

    def __init__(self, deck: Deck, seats: int, history: Sequence[Event] = ()) -> None:
        self.deck = deck
        self.first = 0
        self.unturned = Counter({id_: card["copies"] for id_, card in deck.cards.items()})
        self.unturned[deck.starting_coin] -= STARTING_COINS * seats
        self.bottom = deque[str]()  # the cards put under the deck, which is never reshuffled
        self.holdings = [Holdings() for _ in range(seats)]
        self.taken: list[str] = []  # in the theft under way
        self._in_play: list[str] = []  # Equipment, until its theft ends
        for holdings in self.holdings * STARTING_COINS:
            holdings.gain(deck.starting_coin)
        self.follow(history)

    def follow(self, events: Sequence[Event]) -> None:
        """Take in the events of one or more whole steps."""
        for event, following in zip_longest(events, events[1:]):
            same_step = following and following["step"] == event["step"]
            self._follow(event, following if same_step else None)

    def _follow(self, event: Event, following: Event | None) -> None:
        holdings = self.holdings
        match event["kind"]:
            case "turned_up":
                if self.unturned[event["card"]] > 0:
                    self.unturned[event["card"]] -= 1
                elif self.bottom:
                    self.bottom.popleft()
            case "was_dealt":
                self.unturned.subtract(event["cards"])
                for card in event["cards"]:
                    holdings[event["seat"]].gain(card)
            case "took":
                holdings[event["seat"]].gain(event["card"])
            case "stashed" | "you_stashed":
                holdings[event["seat"]].stash(event["safe"])
            case "trained" | "upgraded" | "you_upgraded":
                for coin in event["pay"]:
                    holdings[event["seat"]].lose(coin)
            case "sold":
                holdings[event["seat"]].lose(event["card"])
                self.bottom.append(event["card"])
                for coin in event["coins"]:
                    holdings[event["seat"]].gain(coin)
            case "used":
                holdings[event["seat"]].lose(event["card"])
                robs = following and following["kind"] in ("safe_opened", "stole", "trap_sprung")
                (self._in_play if robs else self.bottom).append(event["card"])
            case "picked":
                holdings[event["owner"]].searched(
                    partial(pickpocket.prize, self.deck), event["card"]
                )
                if event["card"]:
                    holdings[event["seat"]].gain(event["card"])
            case "stole":
                holdings[event["owner"]].reveal(event["safe"], event["card"])
                holdings[event["seat"]].gain(event["card"])
                self.taken.append(event["card"])
            case "trap_sprung":
                holdings[event["owner"]].reveal(event["safe"], event["card"])
                if self.deck.effect[event["card"]] == "dog":
                    lost = (
                        following["card"] if following and following["kind"] == "bitten" else None
                    )
                    holdings[event["seat"]].searched(partial(dog.victim, self.deck), lost)
                    self.bottom += [lost] if lost else []
                self.bottom.append(event["card"])
            case "caged":
                for card in event["cards"]:
                    holdings[event["seat"]].lose(card)
                    holdings[event["owner"]].put_back(event["safe"], card)
            case "theft_ended":
                self.bottom += self._in_play
                self._in_play, self.taken = [], []
            case "dealt":
                self.first = event["first"]
