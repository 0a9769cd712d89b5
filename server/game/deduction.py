"""Which combinations a safe may still have, judging by a view alone.

The combinations of one length are numbered, so a set of them is the bits of an integer.
"""

from functools import cache, lru_cache
from itertools import product, zip_longest
from operator import eq

from protocol.cards import COLOURS, Colour
from protocol.views import View

Combination = tuple[Colour, ...]


def possible(view: View, owner: int, index: int) -> tuple[Combination, ...]:
    """At least one. For the viewer's own safe, those that everyone else must still suspect."""
    return spelled(view["players"][owner]["safes"][index]["level"], fitting(view, owner, index))


def fitting(view: View, owner: int, index: int) -> int:
    """The set that fits the examines, the failed guesses, their hints and our stethoscope."""
    safe = view["players"][owner]["safes"][index]
    level = safe["level"]
    left = matching(level, *safe["revealed"])
    if any(safe["ruled_out"]):
        for position, colours in enumerate(safe["ruled_out"]):
            for colour in colours:
                left &= ~with_cube(level, position, colour)
    for guess, right in zip_longest(safe["failed"], safe["hints"]):
        left &= ~matching(level, *guess) if right is None else hinting(level, right, *guess)
    for heard in view["you"]["heard"] if view["you"] else ():
        if heard["owner"] == owner and heard["safe"] == index:
            left &= matching(level, *heard["cubes"])
    # The clues can clash only if a newer server has a card that changes a lock in secret.
    return left or matching(level)


@cache
def matching(level: int, *pattern: Colour | None) -> int:
    """The set that begins with this pattern, in which None is any colour."""
    return hinting(level, len(pattern) - pattern.count(None), *pattern)


@cache
def with_cube(level: int, position: int, colour: Colour) -> int:
    return matching(level, *[None] * position, colour)


@cache
def hinting(level: int, right: int, *guess: Colour | None) -> int:
    """The set in which exactly `right` cubes of the guess are in their right place."""
    return sum(
        1 << number
        for number, cubes in enumerate(_all(level))
        if sum(map(eq, guess, cubes)) == right
    )


@lru_cache(maxsize=4096)
def spelled(level: int, numbers: int) -> tuple[Combination, ...]:
    return tuple(cubes for number, cubes in enumerate(_all(level)) if numbers >> number & 1)


@cache
def _all(level: int) -> tuple[Combination, ...]:
    return tuple(product(COLOURS, repeat=level))
