"""Deducing a rival's combination, and choosing one's own.

The combinations of one length are numbered, so a set of them is the bits of an integer.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import log2
from random import Random
from typing import NamedTuple

from protocol.cards import COLOURS, Colour
from protocol.views import PublicPlayer, View
from server.game.targets import combinations

Cubes = tuple[int, int, int]  # a player's abilities, in the order of COLOURS

# With this few left, a guess rules out nearly as much as an examine, and may open the safe.
FEW = 4


class Approach(NamedTuple):
    """How a player with certain cubes stands to a lock."""

    suspects: int  # how many combinations it could have
    turns: float  # the examines, guesses and ability levels that opening it should take
    guesses: list[list[Colour]]  # the possible combinations that their cubes can make
    probes: list[tuple[int, Colour]]  # the examines that tell most, if any tells anything
    gains: dict[Colour, float]  # how much nearer one more cube would bring them, from 0 to 1


def cubes_of(player: PublicPlayer) -> Cubes:
    abilities = player["abilities"]
    return abilities["red"], abilities["green"], abilities["yellow"]


def possible(view: View, owner: int, index: int) -> int:
    """The combinations that fit what is public of a safe, and what our stethoscope showed."""
    safe = view["players"][owner]["safes"][index]
    level = safe["level"]
    fitting = matching(level, *safe["revealed"])
    if any(safe["ruled_out"]):
        for position, colours in enumerate(safe["ruled_out"]):
            for colour in colours:
                fitting &= ~_with_cube(level, position, colour)
    for guess in safe["failed"]:
        fitting &= ~matching(level, *guess)
    for heard in view["you"]["heard"] if view["you"] else ():
        if heard["owner"] == owner and heard["safe"] == index:
            fitting &= matching(level, *heard["cubes"])
    return fitting or matching(level)  # a card that bots do not know may have changed the lock


@cache
def matching(level: int, *pattern: Colour | None) -> int:
    """The combinations that begin with this pattern, in which None is any colour."""
    return sum(
        1 << number
        for number, cubes in enumerate(combinations(level))
        if all(wanted in (None, cube) for wanted, cube in zip(pattern, cubes, strict=False))
    )


def spelled(level: int, fitting: int) -> list[list[Colour]]:
    return [cubes for number, cubes in enumerate(combinations(level)) if fitting >> number & 1]


def chance(view: View, owner: int, index: int, guess: Sequence[Colour | None]) -> float:
    """That a guess opens a safe."""
    fitting = possible(view, owner, index)
    opened = fitting & matching(view["players"][owner]["safes"][index]["level"], *guess)
    return opened.bit_count() / fitting.bit_count()


def approach(view: View, thief: int, owner: int, index: int) -> Approach:
    """As far as we know. The result is shared: do not edit it."""
    players = view["players"]
    level = players[owner]["safes"][index]["level"]
    return _approach(level, possible(view, owner, index), cubes_of(players[thief]))


def risk(view: View, owner: int, index: int) -> float:
    """One over the turns in which the best-placed rival could open one of our safes."""
    players, fitting = view["players"], possible(view, owner, index)
    level = players[owner]["safes"][index]["level"]
    rivals = players[:owner] + players[owner + 1 :]
    return 1 / min([_approach(level, fitting, cubes_of(rival)).turns for rival in rivals])


def next_cube(view: View, seat: int, cubes: list[Colour], rng: Random) -> Colour:
    """Any colour, so as not to be read, but more often one that rivals would have to train."""
    bag = list(COLOURS)
    for other, player in enumerate(view["players"]):
        if other != seat:
            bag += [c for c in COLOURS if cubes.count(c) >= player["abilities"][c]]
    return rng.choice(bag)


@lru_cache(maxsize=16384)
def _approach(level: int, fitting: int, cubes: Cubes) -> Approach:
    suspects = spelled(level, fitting)
    count = len(suspects)
    missing = [_shortfall(cubes, *combination) for combination in suspects]
    # Close to the best that examines and guesses can do, given every cube.
    tries = (count + 1) / 2 if count <= FEW else log2(count) + 0.5
    return Approach(
        suspects=count,
        turns=tries + sum(map(sum, missing)) / count,
        guesses=[guess for guess, lack in zip(suspects, missing, strict=True) if not any(lack)],
        probes=_best_probes(level, fitting, cubes),
        gains={
            colour: sum([1 / sum(lack) for lack in missing if lack[index]]) / count
            for index, colour in enumerate(COLOURS)
        },
    )


@cache
def _shortfall(cubes: Cubes, *combination: Colour) -> list[int]:
    """The levels of each ability that are missing to make a combination."""
    return [max(combination.count(c) - held, 0) for c, held in zip(COLOURS, cubes, strict=True)]


@cache
def _with_cube(level: int, position: int, colour: Colour) -> int:
    return matching(level, *[None] * position, colour)


def _best_probes(level: int, fitting: int, cubes: Cubes) -> list[tuple[int, Colour]]:
    """The examines that split the possibilities most evenly."""
    count = fitting.bit_count()
    splits = {
        (position, colour): min(hits, count - hits)
        for position in range(level)
        for colour, held in zip(COLOURS, cubes, strict=True)
        if held
        for hits in [(fitting & _with_cube(level, position, colour)).bit_count()]
    }
    best = max(splits.values(), default=0)
    return [probe for probe, split in splits.items() if split == best > 0]
