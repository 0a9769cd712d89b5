"""The most valuable Coin or Object in the thief's hand goes under the deck."""

from collections.abc import Iterable

from server.game.deck import Deck
from server.game.effect import Trap
from server.game.state import Game, TheftState


def victim(deck: Deck, hand: Iterable[str]) -> str | None:
    """At equal value an Object goes before a Coin, and then the first id."""
    valuables = [card for card in hand if deck.value[card]]
    return min(
        valuables, key=lambda card: (-deck.value[card], card in deck.coins, card), default=None
    )


def spring(game: Game, theft: TheftState) -> None:
    hand = game.players[game.turn].hand
    if card := victim(game.deck, hand):
        hand.remove(card)
        game.pile.append(card)
        game.news.append({"kind": "bitten", "step": game.step, "seat": game.turn, "card": card})


EFFECT = Trap(spring)
