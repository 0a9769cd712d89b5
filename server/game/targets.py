"""Whom and what a player can aim at, and with which cubes: the parts that offers are made of.

The results are cached and shared: do not edit them.
"""

from functools import cache
from itertools import product
from typing import Any

from protocol.cards import COLOURS, Colour
from server.game.state import Player

OfferOptions = dict[str, list[Any]]


@cache
def rivals(seat: int, seats: int) -> list[int]:
    return [other for other in range(seats) if other != seat]


@cache
def guesses(level: int, red: int, green: int, yellow: int) -> list[list[Colour]]:
    """The combinations of this length that these cubes can make (rule 2.8)."""
    return [
        list(cubes)
        for cubes in product(COLOURS, repeat=level)
        if cubes.count("red") <= red
        and cubes.count("green") <= green
        and cubes.count("yellow") <= yellow
    ]


def combinations(level: int) -> list[list[Colour]]:
    return guesses(level, level, level, level)


def cubes_held(player: Player) -> tuple[int, int, int]:
    abilities = player.abilities
    return abilities["red"], abilities["green"], abilities["yellow"]


def levels(player: Player) -> tuple[int, ...]:
    return tuple([len(safe.combination) for safe in player.safes])


def levels_to_rob(player: Player) -> list[int]:
    """The safes' levels, with 0 for an empty safe, which cannot be robbed (rule 2.8)."""
    return [len(safe.combination) if safe.cards else 0 for safe in player.safes]


@cache
def indices_by_value(*values: Any) -> list[tuple[Any, list[int]]]:
    """Each distinct value, the least first, with its indices. Equal safes can share one offer."""
    return [
        (value, [index for index, other in enumerate(values) if other == value])
        for value in sorted(set(values))
    ]


@cache
def above_zero(*numbers: int) -> list[int]:
    return [index for index, number in enumerate(numbers) if number]
