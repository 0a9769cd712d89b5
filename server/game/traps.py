"""What each Trap does to the thief (6)."""

from collections.abc import Callable

from server.game.state import Game, Theft


def alarm(game: Game, theft: Theft) -> None:
    theft.cut_short = True


def gas(game: Game, theft: Theft) -> None:
    game.players[game.turn].gassed = True


def dog(game: Game, theft: Theft) -> None:
    deck, hand = game.deck, game.players[game.turn].hand
    valuables = [card for card in hand if deck.value[card]]
    if valuables:
        victim = min(valuables, key=lambda card: (-deck.value[card], card in deck.coins, card))
        hand.remove(victim)
        game.pile.append(victim)
        game.news.append({"kind": "bitten", "step": game.step, "seat": game.turn, "card": victim})


TRAPS: dict[str, Callable[[Game, Theft], None]] = {"alarm": alarm, "gas": gas, "dog": dog}
