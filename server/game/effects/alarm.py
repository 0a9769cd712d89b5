"""The theft ends."""

from server.game.effect import Trap
from server.game.state import Game, TheftState


def spring(game: Game, theft: TheftState) -> None:
    theft.cut_short = True


EFFECT = Trap(spring)
