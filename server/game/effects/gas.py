"""The thief loses their next turn."""

from server.game.effect import Trap
from server.game.state import Game, TheftState


def spring(game: Game, theft: TheftState) -> None:
    game.players[game.turn].gassed = True


EFFECT = Trap(spring)
