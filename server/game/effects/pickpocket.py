"""Take the most valuable Object in a rival's hand."""

from bisect import insort
from collections.abc import Iterable, Iterator

from protocol.actions import Use
from protocol.events import Picked
from server.game.deck import Deck
from server.game.effect import Equipment
from server.game.state import Game
from server.game.targets import OfferOptions, rivals


def offers(game: Game) -> Iterator[OfferOptions]:
    # Any card will do: an offer that asked for an Object would give away what a hand holds.
    for seat in rivals(game.turn, len(game.players)):
        if game.players[seat].hand:
            yield {"seat": [seat], "safe": [0]}


def prize(deck: Deck, hand: Iterable[str]) -> str | None:
    """At equal value, the first id."""
    objects = deck.objects.intersection(hand)
    return min(objects, key=lambda card: (-deck.value[card], card), default=None)


def use(game: Game, action: Use) -> None:
    seat, owner = game.turn, action["seat"]
    if card := prize(game.deck, game.players[owner].hand):
        game.players[owner].hand.remove(card)
        insort(game.players[seat].hand, card)
    game.news.append(Picked(kind="picked", step=game.step, seat=seat, owner=owner, card=card))


EFFECT = Equipment("rival", offers, use)
