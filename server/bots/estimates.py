"""Rules of thumb that the bots share: what a card is worth, and how far a player has to go."""

from protocol.cards import Card
from protocol.views import PublicPlayer
from server.game.deck import Deck
from server.game.state import MAX_LEVEL, SAFES

PLACES = SAFES * MAX_LEVEL
# By level: the Coins that a safe still needs to reach the top.
_TO_TOP = [sum(range(level + 1, MAX_LEVEL + 1)) for level in range(MAX_LEVEL + 1)]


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


def progress(player: PublicPlayer) -> tuple[int, int, int]:
    """The levels of a player's safes, the cards in them, and the Coins still to pay for them."""
    one, two, three = player["safes"]
    a, b, c = one["level"], two["level"], three["level"]
    stashed = one["cards"] + two["cards"] + three["cards"]
    return a + b + c, stashed, _TO_TOP[a] + _TO_TOP[b] + _TO_TOP[c]
