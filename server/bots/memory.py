"""Where the cards can be, for one who has followed every event.

Each card that enters or leaves a hand is seen by all, except that nobody sees which card is
stashed. So each player's cards are known; what is hidden is which of them lie in which safe.
"""

from collections import Counter, deque
from dataclasses import dataclass, field

from protocol.events import Event
from protocol.shuffle import STARTING_COINS
from server.game.deck import Deck
from server.game.state import SAFES


@dataclass(slots=True)
class Holdings:
    """One player's dealings, each with the step at which it happened."""

    gained: list[tuple[int, str]]
    shown: list[tuple[int, str]] = field(default_factory=list)  # known cards that left the hand
    stashes: list[list[int]] = field(default_factory=lambda: [[] for _ in range(SAFES)])

    def owned(self) -> list[tuple[int, str]]:
        """The cards now in the hand or the safes, each with the step from which it was free."""
        cards = self.gained.copy()
        for step, card in sorted(self.shown):
            # Matching the latest copy leaves the others free for the longest.
            cards.remove(max(held for held in cards if held[1] == card and held[0] < step))
        return cards


class Memory:
    def __init__(self, deck: Deck, seats: int, history: list[Event]) -> None:
        self.deck = deck
        self.first = 0
        self.unturned = Counter({id_: card["copies"] for id_, card in deck.cards.items()})
        self.unturned[deck.starting_coin] -= STARTING_COINS * seats
        self.bottom = deque[str]()  # the cards put under the deck, which is never reshuffled
        self.holdings = [Holdings([(0, deck.starting_coin)] * STARTING_COINS) for _ in range(seats)]
        # By listener, owner and safe: how many cubes a stethoscope showed.
        self.overheard: dict[tuple[int, int, int], int] = {}
        self._levels = [[0] * SAFES for _ in range(seats)]
        self._in_play: list[str] = []
        for event in history:
            self._follow_hands(event)
            self._follow_deck(event)
            self._follow_locks(event)

    def _follow_hands(self, event: Event) -> None:
        step, holdings = event["step"], self.holdings
        if event["kind"] == "took" or event["kind"] == "stole":
            holdings[event["seat"]].gained.append((step, event["card"]))
        elif event["kind"] == "sold":
            holdings[event["seat"]].shown.append((step, event["card"]))
            holdings[event["seat"]].gained += [(step, coin) for coin in event["coins"]]
        elif event["kind"] == "used" or event["kind"] == "bitten":
            holdings[event["seat"]].shown.append((step, event["card"]))
        elif event["kind"] == "stashed" or event["kind"] == "you_stashed":
            holdings[event["seat"]].stashes[event["safe"]].append(step)
        elif (
            event["kind"] == "trained"
            or event["kind"] == "upgraded"
            or event["kind"] == "you_upgraded"
        ):
            holdings[event["seat"]].shown += [(step, coin) for coin in event["pay"]]
        if event["kind"] == "stole" or event["kind"] == "trap_sprung":
            owner = holdings[event["owner"]]
            owner.shown.append((owner.stashes[event["safe"]].pop(), event["card"]))

    def _follow_deck(self, event: Event) -> None:
        if event["kind"] == "dealt":
            self.first = event["first"]
        elif event["kind"] == "turned_up":
            if any(self.unturned.values()):
                self.unturned[event["card"]] -= 1
            else:
                self.bottom.popleft()
        elif event["kind"] == "sold" or event["kind"] == "trap_sprung":
            self.bottom.append(event["card"])
        elif event["kind"] == "bitten":
            self.bottom.insert(len(self.bottom) - 1, event["card"])  # before the dog
        elif event["kind"] == "used":
            at_once = self.deck.effect[event["card"]] == "stethoscope"
            (self.bottom if at_once else self._in_play).append(event["card"])
        elif event["kind"] == "rob_failed" or event["kind"] == "theft_ended":
            self.bottom += self._in_play
            self._in_play = []

    def _follow_locks(self, event: Event) -> None:
        if event["kind"] == "upgraded" or event["kind"] == "you_upgraded":
            self._levels[event["seat"]][event["safe"]] = event["level"]
        elif event["kind"] == "used" and self.deck.effect[event["card"]] == "stethoscope":
            level = self._levels[event["owner"]][event["safe"]]
            self.overheard[event["seat"], event["owner"], event["safe"]] = level
        elif event["kind"] == "theft_ended":
            self._levels[event["owner"]][event["safe"]] = event["level"]
            for seat in range(len(self._levels)):
                self.overheard.pop((seat, event["owner"], event["safe"]), None)
