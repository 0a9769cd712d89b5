"""What a simulation found. `ladri simulate --json` prints this."""

from collections import Counter
from math import sqrt
from statistics import NormalDist, median
from typing import TypedDict

from ladri.simulator.tally import FATES, WIN, Tally
from protocol.cards import Catalogue

_Z = NormalDist().inv_cdf(0.975)


class Report(TypedDict):
    """docs/bots.md describes each field."""

    games: int
    seed: int
    bots: list[str]
    endings: dict[str, int]
    median_rounds: float
    rounds: dict[str, int]
    thefts_per_game: float
    stolen_per_game: float
    traps_per_game: float
    wins: list[float]
    win_intervals: list[list[float]]
    wins_by_order: list[float]
    order_intervals: list[list[float]]
    cards: dict[str, dict[str, float]]


def report(tally: Tally, cards: Catalogue, bots: list[str], seed: int) -> Report:
    games = tally.rounds.total()

    def wins(shares: Counter[int]) -> list[float]:
        return [shares[index] / WIN for index in range(len(bots))]

    def per_game(count: int) -> float:
        return round(count / games, 4)

    return {
        "games": games,
        "seed": seed,
        "bots": bots,
        "endings": {reason: tally.endings[reason] for reason in ("full", "quiet", "dawn")},
        "median_rounds": median(tally.rounds.elements()),
        "rounds": {str(length): count for length, count in sorted(tally.rounds.items())},
        "thefts_per_game": per_game(tally.events["theft_ended"]),
        "stolen_per_game": per_game(tally.events["stole"]),
        "traps_per_game": per_game(tally.events["trap_sprung"]),
        "wins": wins(tally.by_bot),
        "win_intervals": [interval(won, games) for won in wins(tally.by_bot)],
        "wins_by_order": wins(tally.by_order),
        "order_intervals": [interval(won, games) for won in wins(tally.by_order)],
        "cards": {
            id_: {fate: per_game(tally.cards[id_, fate]) for fate in FATES.values()}
            for id_ in cards
        },
    }


def interval(wins: float, games: int) -> list[float]:
    """Wilson's 95% interval for a share of wins. Unlike the usual one, it holds near 0 and 1."""
    middle = wins + _Z**2 / 2
    reach = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    return [abs(round((middle + side * reach) / (games + _Z**2), 4)) for side in (-1, 1)]
