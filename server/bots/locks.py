"""Cracking a rival's safe, and choosing a combination for one's own."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import log2
from random import Random
from typing import NamedTuple

from protocol.cards import COLOURS, Colour
from protocol.views import PublicPlayer, View
from server.game.deduction import Combination, fitting, hinting, matching, spelled, with_cube
from server.game.targets import combinations

Cubes = tuple[int, int, int]  # a player's abilities, in the order of COLOURS

# With this few left, a guess rules out nearly as much as an examine, and may open the safe.
FEW = 4


class Approach(NamedTuple):
    """How hard a safe is to open for a player with certain cubes, and how best to try."""

    suspects: int  # how many combinations it could have
    within_reach: int  # how many of those their cubes can make
    turns: float  # the examines, guesses and ability levels that opening it should take
    guesses: list[Combination]  # the most telling of those within reach
    probes: list[tuple[int, Colour]]  # the examines that tell most, if any is worth a turn
    gains: dict[Colour, float]  # how much nearer one more cube would bring them, from 0 to 1


def cubes_of(player: PublicPlayer) -> Cubes:
    abilities = player["abilities"]
    return abilities["red"], abilities["green"], abilities["yellow"]


def chance(view: View, owner: int, index: int, guess: Sequence[Colour | None]) -> float:
    """The chance that a guess opens a safe."""
    suspects = fitting(view, owner, index)
    opened = suspects & matching(view["players"][owner]["safes"][index]["level"], *guess)
    return opened.bit_count() / suspects.bit_count()


def approach(view: View, thief: int, owner: int, index: int) -> Approach:
    """Judged by the clues in this view. The result is cached and shared: do not edit it."""
    players, hinted = view["players"], view["house_rules"]["guess_hint"]
    level = players[owner]["safes"][index]["level"]
    return _approach(level, fitting(view, owner, index), cubes_of(players[thief]), hinted)


def risk(view: View, seat: int, index: int) -> float:
    """One over the turns in which the best-placed rival could open one of our safes."""
    level, hinted = (
        view["players"][seat]["safes"][index]["level"],
        view["house_rules"]["guess_hint"],
    )
    thieves = _thieves(view, seat, index)
    return 1 / min([_approach(level, *thief, hinted).turns for thief in thieves])


def danger(view: View, seat: int, index: int) -> float:
    """The chance that the best-placed rival would open one of our safes with their next guess."""
    combination = _own_combination(view, index)
    return max(
        [
            (not any(_shortfall(cubes, *combination))) / suspects.bit_count()
            for suspects, cubes in _thieves(view, seat, index)
        ]
    )


def next_cube(view: View, seat: int, cubes: list[Colour], rng: Random) -> Colour:
    """Any colour, so as not to be read, but more often one that rivals would have to train."""
    bag = list(COLOURS)
    for other, player in enumerate(view["players"]):
        if other != seat:
            bag += [c for c in COLOURS if cubes.count(c) >= player["abilities"][c]]
    return rng.choice(bag)


def new_combination(view: View, seat: int, level: int, rng: Random) -> list[Colour]:
    """Half of the time, one that no rival has the cubes for, if there is such a one."""
    rivals = [cubes_of(player) for other, player in enumerate(view["players"]) if other != seat]
    beyond_reach = [
        combination
        for combination in combinations(level)
        if all(any(_shortfall(cubes, *combination)) for cubes in rivals)
    ]
    if beyond_reach and rng.random() < 0.5:
        return rng.choice(beyond_reach).copy()
    cubes: list[Colour] = []
    for _ in range(level):
        cubes.append(next_cube(view, seat, cubes, rng))
    return cubes


def _own_combination(view: View, index: int) -> list[Colour]:
    assert view["you"] is not None
    return view["you"]["safes"][index]["combination"]


def _thieves(view: View, seat: int, index: int) -> list[tuple[int, Cubes]]:
    """For each rival, the combinations that they suspect one of our safes of, and their cubes."""
    safe, public = view["players"][seat]["safes"][index], fitting(view, seat, index)
    heard = safe["heard_by"] and matching(safe["level"], *_own_combination(view, index))
    return [
        (heard if heard and other in safe["heard_by"] else public, cubes_of(player))
        for other, player in enumerate(view["players"])
        if other != seat
    ]


@lru_cache(maxsize=16384)
def _approach(level: int, suspects: int, cubes: Cubes, hinted: bool) -> Approach:
    each, count = spelled(level, suspects), suspects.bit_count()
    missing = [_shortfall(cubes, *combination) for combination in each]
    guesses = [guess for guess, lack in zip(each, missing, strict=True) if not any(lack)]
    # These are close to the best that examines and guesses can do, given every cube.
    if hinted:
        tries = 1 + 0.6 * log2(count)
    else:
        tries = (count + 1) / 2 if count <= FEW else log2(count) + 0.5
    return Approach(
        suspects=count,
        within_reach=len(guesses),
        turns=tries + sum(map(sum, missing)) / count,
        guesses=_best_guesses(level, suspects, guesses) if hinted else guesses,
        # A guess that brings a hint tells more than an examine.
        probes=[] if hinted and 2 * len(guesses) >= count else _best_probes(level, suspects, cubes),
        gains={
            colour: sum([1 / sum(lack) for lack in missing if lack[index]]) / count
            for index, colour in enumerate(COLOURS)
        },
    )


@cache
def _shortfall(cubes: Cubes, *combination: Colour) -> list[int]:
    """The levels of each ability that are missing to make a combination."""
    return [max(combination.count(c) - held, 0) for c, held in zip(COLOURS, cubes, strict=True)]


def _best_guesses(level: int, suspects: int, guesses: list[Combination]) -> list[Combination]:
    """The guesses whose hint leaves the fewest suspects, on average."""
    left = [
        sum([(suspects & hinting(level, right, *guess)).bit_count() ** 2 for right in range(level)])
        for guess in guesses
    ]
    fewest = min(left, default=0)
    return [guess for guess, count in zip(guesses, left, strict=True) if count == fewest]


def _best_probes(level: int, suspects: int, cubes: Cubes) -> list[tuple[int, Colour]]:
    """The examines that split the suspects most evenly."""
    count = suspects.bit_count()
    splits = {
        (position, colour): min(hits, count - hits)
        for position in range(level)
        for colour, held in zip(COLOURS, cubes, strict=True)
        if held
        for hits in [(suspects & with_cube(level, position, colour)).bit_count()]
    }
    best = max(splits.values(), default=0)
    return [probe for probe, split in splits.items() if split == best > 0]
