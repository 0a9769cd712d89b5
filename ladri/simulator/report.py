"""What a simulation found. `ladri simulate --json` prints this."""

from collections import Counter
from math import sqrt
from statistics import NormalDist, median
from typing import TypedDict

from ladri.simulator.counts import FATES, WIN, Counts, DealResult
from ladri.simulator.plan import Plan
from protocol.house_rules import HouseRules
from protocol.parsing import ACTION_KINDS
from server.game.deck import Deck
from server.game.deck_file import built_in

_Z = NormalDist().inv_cdf(0.975)
# A few deals say little about how alike the games of one deal are. So an interval is worked out as
# if there had been this many more deals, whose games were independent.
_PRIOR_DEALS = 5


class Denied(TypedDict):
    what: list[str]
    ratio: float
    interval: list[float]


class Report(TypedDict):
    """docs/simulator.md describes each field."""

    games: int
    partial: bool
    seed: int
    bots: list[str]
    deck: str
    house_rules: HouseRules
    hard_untrained: bool
    endings: dict[str, int]
    median_rounds: float
    rounds: dict[str, int]
    median_first_theft: float | None
    games_with_theft: float
    turns_at_rivals: float | None
    thefts_per_game: float
    stolen_per_game: float
    traps_per_game: float
    wins: list[float]
    win_intervals: list[list[float]]
    wins_by_order: list[float]
    order_intervals: list[list[float]]
    cards: dict[str, dict[str, float]]
    loot_with_object: float | None
    sales_at_full_value: float | None
    actions: dict[str, float]
    actions_per_game: dict[str, float]
    thefts_by_means: dict[str, float]
    thief_stops: float | None
    denied: Denied | None


def report(counts: Counts, plan: Plan, deck: Deck) -> Report:
    games, seats, actions = counts.rounds.total(), len(plan.strategies), counts.actions

    def per_game(count: int) -> float:
        return round(count / games, 4)

    first_thefts = list(counts.first_thefts.elements())
    wins, win_intervals = _wins(counts.by_strategy, seats)
    wins_by_order, order_intervals = _wins(counts.by_order, seats)
    denied: Denied = {
        "what": list(plan.denied),
        "ratio": round(wins[0] / games * seats, 4),
        "interval": [round(end * seats, 4) for end in win_intervals[0]],
    }
    return {
        "games": games,
        "partial": games < len(plan.games),
        "seed": plan.seed,
        "bots": plan.strategies,
        "deck": deck.name,
        "house_rules": deck.house_rules,
        "hard_untrained": "hard" in plan.strategies and not _hard_has_learned(deck),
        "endings": {reason: counts.endings[reason] for reason in ("full", "quiet", "dawn")},
        "median_rounds": median(counts.rounds.elements()),
        "rounds": {str(length): count for length, count in sorted(counts.rounds.items())},
        "median_first_theft": median(first_thefts) if first_thefts else None,
        "games_with_theft": per_game(len(first_thefts)),
        "turns_at_rivals": _share(counts.aimed[True], counts.aimed[False]),
        "thefts_per_game": per_game(counts.events["theft_ended"]),
        "stolen_per_game": per_game(counts.events["stole"]),
        "traps_per_game": per_game(counts.events["trap_sprung"]),
        "wins": wins,
        "win_intervals": win_intervals,
        "wins_by_order": wins_by_order,
        "order_intervals": order_intervals,
        "cards": {
            id_: {fate: per_game(counts.cards[id_, fate]) for fate in FATES.values()}
            for id_ in deck.cards
        },
        "loot_with_object": _share(counts.turns[True], counts.turns[False]),
        "sales_at_full_value": _share(counts.sales[True], counts.sales[False]),
        "actions": {kind: round(actions[kind] / actions.total(), 4) for kind in ACTION_KINDS},
        "actions_per_game": {kind: per_game(actions[kind]) for kind in ACTION_KINDS},
        "thefts_by_means": {
            means: per_game(counts.thefts[means]) for means in ["cubes", *sorted(counts.thefts)]
        },
        "thief_stops": _share(actions["stop"], actions["draw"]),
        "denied": denied if plan.denied else None,
    }


def interval(deals: Counter[DealResult]) -> list[float]:
    """Wilson's 95% interval for a share of wins. Unlike the usual one, it holds near 0 and 1.

    The games of one deal are not independent, so their number is replaced by that of the
    independent games which would vary as much (Kish's effective sample size).
    """
    results = sorted(deals.items())  # a sum of floats depends on its order
    games: float = sum(deal.games * times for deal, times in results)
    share = sum(deal.shares * times for deal, times in results) / WIN / games
    if variance := share * (1 - share):
        seen = sum((deal.shares / WIN - share * deal.games) ** 2 * times for deal, times in results)
        prior = _PRIOR_DEALS * games / deals.total()
        games *= (games + prior) / (seen / variance + prior)
    middle = share * games + _Z**2 / 2
    reach = _Z * sqrt(variance * games + _Z**2 / 4)
    return [abs(round((middle + side * reach) / (games + _Z**2), 4)) for side in (-1, 1)]


def _hard_has_learned(deck: Deck) -> bool:
    learned = map(built_in, ("standard", "quick"))
    return any((deck.cards, deck.house_rules) == (d.cards, d.house_rules) for d in learned)


def _wins(results: Counter[DealResult], seats: int) -> tuple[list[float], list[list[float]]]:
    each = [Counter({r: n for r, n in results.items() if r.who == who}) for who in range(seats)]
    wins = [sum(deal.shares * times for deal, times in own.items()) / WIN for own in each]
    return wins, [interval(own) for own in each]


def _share(yes: int, no: int) -> float | None:
    return round(yes / (yes + no), 4) if yes + no else None
