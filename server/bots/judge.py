"""A seat's chance of winning an imagined game.

A small network, fitted to games between bots, says which of two players will score more.
bench/bots/fit_judge.py writes its weights, judge.json.
"""

import json
from functools import cache
from importlib.resources import files
from math import exp
from operator import mul

from server.bots.measures import Measures
from server.game.state import Game
from server.game.turns import outcome


def chance(game: Game, seat: int, par: float) -> float:
    """For a game that is over, or between two turns."""
    if result := outcome(game):
        return (seat in result["winners"]) / len(result["winners"])
    measures, seats, odds = Measures(game, par), len(game.players), 1.0
    for rival in range(seats):
        if (rival - game.turn) % seats < (seat - game.turn) % seats:
            odds += exp(_lead(measures.of_pair(rival, seat)))
        elif rival != seat:
            odds += exp(-_lead(measures.of_pair(seat, rival)))
    return 1 / odds


def _lead(numbers: list[float]) -> float:
    """The log of the odds that the first of the pair finishes ahead."""
    inputs, lead = [*numbers, 1.0], 0.0
    for weights, scale in _units():
        if (level := sum(map(mul, weights, inputs))) > 0:
            lead += scale * level
    return max(-30.0, min(lead, 30.0))  # an odd deck can take the measures far out of range


@cache
def _units() -> list[tuple[list[float], float]]:
    """Each hidden unit's weights, its bias last, and what its output counts for."""
    rows = json.loads(files("server.bots").joinpath("judge.json").read_bytes())
    return [(row[:-1], row[-1]) for row in rows]
