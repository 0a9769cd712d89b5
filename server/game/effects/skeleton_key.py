"""Rob a safe, and one position needs no cube."""

from collections.abc import Iterator
from functools import cache

from protocol.actions import Use
from protocol.cards import Colour
from server.game.effect import Equipment
from server.game.state import Game, TheftState
from server.game.targets import (
    OfferOptions,
    cubes_held,
    guesses,
    indices_by_value,
    levels_to_rob,
    rivals,
)


def offers(game: Game) -> Iterator[OfferOptions]:
    cubes = cubes_held(game.players[game.turn])
    for seat in rivals(game.turn, len(game.players)):
        for level, safes in indices_by_value(*levels_to_rob(game.players[seat])):
            if keys := _key_guesses(level, *cubes):
                yield {"seat": [seat], "safe": safes, "cubes": keys}


def use(game: Game, action: Use) -> TheftState:
    return TheftState(action["seat"], action["safe"], guess=action["cubes"])


@cache
def _key_guesses(level: int, red: int, green: int, yellow: int) -> list[list[Colour | None]]:
    return [
        [*cubes[:free], None, *cubes[free:]]
        for free in range(level)
        for cubes in guesses(level - 1, red, green, yellow)
    ]


EFFECT = Equipment("rival_safe", offers, use)
