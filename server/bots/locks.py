"""Deducing a rival's combination, and the quickest way to find out the rest.

The combinations of one length are numbered, so a set of them is the bits of an integer.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from math import log2
from typing import NamedTuple

from protocol.cards import COLOURS, Colour
from protocol.views import Abilities, PublicSafe, You
from server.game.effects.skeleton_key import _key_guesses as key_guesses
from server.game.state import MAX_LEVEL

Cubes = tuple[int, int, int]  # a player's abilities, in the order of COLOURS
Pattern = tuple[Colour | None, ...]  # None matches any colour

_COMBINATIONS = [list(product(COLOURS, repeat=level)) for level in range(MAX_LEVEL + 1)]
# With this few left, a guess rules out nearly as much as an examine, and may open the safe.
_FEW = 4


class Approach(NamedTuple):
    """How a player with certain cubes stands to a lock."""

    turns: float  # the examines and guesses that opening it should take
    training: float  # the ability levels that they can expect to lack
    guesses: list[list[Colour]]  # the possible combinations that their cubes can make
    probes: list[tuple[int, Colour]]  # the best examines; none if guessing is better
    lacking: Colour  # the ability that would help most


def suspects(safe: PublicSafe, heard: Sequence[Colour] = ()) -> int:
    """The combinations that fit all that is known of a safe."""
    possible = suspects_of(safe["level"], safe["revealed"], safe["ruled_out"], safe["failed"])
    return possible & matching(safe["level"], tuple(heard)) if heard else possible


def suspects_of(
    level: int,
    revealed: list[Colour | None],
    ruled_out: list[list[Colour]],
    failed: list[list[Colour | None]],
) -> int:
    possible = matching(level, tuple(revealed))
    if any(ruled_out):
        for position, colours in enumerate(ruled_out):
            for colour in colours:
                possible &= ~_with_cube(level, position, colour)
    for guess in failed:
        possible &= ~matching(level, tuple(guess))
    return possible


def cubes_of(abilities: Abilities) -> Cubes:
    return abilities["red"], abilities["green"], abilities["yellow"]


def heard_of(you: You, owner: int, safe: int) -> Sequence[Colour]:
    """What our stethoscope showed of a safe's combination."""
    for heard in you["heard"]:
        if heard["owner"] == owner and heard["safe"] == safe:
            return heard["cubes"]
    return ()


@cache
def matching(level: int, pattern: Pattern) -> int:
    """The combinations that begin with this pattern."""
    return sum(
        1 << number
        for number, cubes in enumerate(_COMBINATIONS[level])
        if all(wanted in (None, cube) for wanted, cube in zip(pattern, cubes, strict=False))
    )


def spelled(level: int, possible: int) -> list[tuple[Colour, ...]]:
    return [cubes for number, cubes in enumerate(_COMBINATIONS[level]) if possible >> number & 1]


def turns_to_open(count: int) -> float:
    """Close to the best that examines and guesses can do, given every cube."""
    return (count + 1) / 2 if count <= _FEW else log2(count) + 0.5


@cache
def shortfall(combination: tuple[Colour, ...], cubes: Cubes) -> Cubes:
    """The levels of each ability that are missing to make a combination."""
    red, green, yellow = (
        max(combination.count(colour) - held, 0)
        for colour, held in zip(COLOURS, cubes, strict=True)
    )
    return red, green, yellow


@lru_cache(maxsize=16384)
def approach(level: int, possible: int, cubes: Cubes) -> Approach:
    """The result is shared: do not edit it."""
    combinations = spelled(level, possible)
    count = len(combinations)
    missing = [shortfall(combination, cubes) for combination in combinations]
    guesses = [list(c) for c, lack in zip(combinations, missing, strict=True) if not any(lack)]
    # A level is worth most where it is the last one missing, and the low levels are cheap.
    help_ = [
        sum(1 / sum(lack) for lack in missing if lack[index]) / (cubes[index] + 2)
        for index in range(len(COLOURS))
    ]
    return Approach(
        turns=turns_to_open(count),
        training=sum(map(sum, missing)) / count,
        guesses=guesses,
        probes=[] if guesses and count <= _FEW else _best_probes(level, possible, cubes),
        lacking=COLOURS[help_.index(max(help_))],
    )


@lru_cache(maxsize=4096)
def best_keys(level: int, possible: int, cubes: Cubes) -> tuple[float, list[list[Colour | None]]]:
    """A skeleton key's best chance, and the guesses that have it."""
    keys = key_guesses(level, *cubes)
    opened = [(possible & matching(level, tuple(key))).bit_count() for key in keys]
    most = max(opened, default=0)
    best = [key for key, count in zip(keys, opened, strict=True) if count == most]
    return most / possible.bit_count(), best


@cache
def _with_cube(level: int, position: int, colour: Colour) -> int:
    return matching(level, (*[None] * position, colour))


def _best_probes(level: int, possible: int, cubes: Cubes) -> list[tuple[int, Colour]]:
    """The examines that split the possibilities most evenly."""
    count = possible.bit_count()
    splits = {
        (position, colour): min(hits, count - hits)
        for position in range(level)
        for colour, held in zip(COLOURS, cubes, strict=True)
        if held
        for hits in [(possible & _with_cube(level, position, colour)).bit_count()]
    }
    best = max(splits.values(), default=0)
    return [probe for probe, split in splits.items() if split == best > 0]
