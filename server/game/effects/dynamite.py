"""A theft that needs no cubes, and ends after the top card."""

from collections.abc import Iterator

from protocol.actions import Use
from server.game.effect import Equipment
from server.game.state import Game, TheftState
from server.game.targets import OfferOptions, above_zero, levels_to_rob, rivals


def offers(game: Game) -> Iterator[OfferOptions]:
    for seat in rivals(game.turn, len(game.players)):
        if safes := above_zero(*levels_to_rob(game.players[seat])):
            yield {"seat": [seat], "safe": safes}


def use(game: Game, action: Use) -> TheftState:
    return TheftState(action["seat"], action["safe"], cut_short=True)


EFFECT = Equipment("rival_safe", offers, use)
