"""Rules of thumb that the bots share: what a card is worth, and how far a player has to go."""

from functools import cache
from typing import NamedTuple

from protocol.cards import Card
from protocol.views import PublicPlayer
from server.game.deck import Deck
from server.game.state import MAX_LEVEL


class Progress(NamedTuple):
    """How near a player is to stashing the cards that end the game."""

    levels: int  # of their safes, in all
    stashed: int
    room: int  # the cards that their safes could take now
    empty: int  # the cards still to stash
    unbuilt: int  # the levels that are missing for those
    owed: int  # the Coins that those levels cost


def progress(player: PublicPlayer, cards_to_end: int) -> Progress:
    safes = player["safes"]
    stashed = sum([safe["cards"] for safe in safes])
    return _progress(cards_to_end, stashed, *[safe["level"] for safe in safes])


def mean_object_value(deck: Deck) -> float:
    """The unit in which bots measure value, so that they can play any deck."""
    copies = {id_: deck.cards[id_]["copies"] for id_ in deck.objects}
    worth = sum(deck.value[id_] * number for id_, number in copies.items())
    return worth / sum(copies.values()) if copies else 1.0


def stash_odds(card: Card, unit: float) -> float:
    """How apt a player is to stash this card, beside others in the hand."""
    if card["kind"] == "object":
        return 0.4 + card["value"] / unit
    return 0.8 if card["kind"] == "trap" else 0.05 + card["value"] / unit / 2


@cache
def _progress(cards_to_end: int, stashed: int, *levels: int) -> Progress:
    built = sum(levels)
    unbuilt = max(cards_to_end - built, 0)
    costs = sorted(cost for level in levels for cost in range(level + 1, MAX_LEVEL + 1))
    empty = max(cards_to_end - stashed, 0)
    return Progress(built, stashed, built - stashed, empty, unbuilt, sum(costs[:unbuilt]))
