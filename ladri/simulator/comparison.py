"""The findings for each deck of a simulation, and which of their differences are beyond chance."""

from collections import Counter
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, TypedDict

from ladri.simulator.counts import WIN, Counts, DealResult
from ladri.simulator.plan import Plan
from ladri.simulator.report import Report, report
from protocol.parsing import ACTION_KINDS

_FALSE_ALARMS = 0.05  # how often a comparison of decks that play alike may mark anything


class Ratio(NamedTuple):
    """A measure, such as thefts over games, in a form that can be added up over deals."""

    amount: int
    over: int


class Row(TypedDict):
    """One measure, with an entry in each list for each deck."""

    measure: str
    values: list[float | None]
    beyond_chance: list[bool]  # whether it differs from the first deck's


class Comparison(TypedDict):
    """docs/simulator.md describes each field."""

    partial: bool
    decks: list[Report]
    comparison: list[Row]


class Findings:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._totals = [Counts() for _ in plan.decks]
        # For each measure, how many deals gave each set of ratios, one for each deck.
        self._deals = {name: Counter[tuple[Ratio, ...]]() for name in measures(Counts(), plan)}

    @property
    def games(self) -> int:
        """How many have been played with each deck."""
        return self._totals[0].rounds.total()

    def add(self, deal: list[Counts]) -> None:
        # One assignment, so that Ctrl-C cannot leave a deal half counted in a report.
        self._totals = [total + counts for total, counts in zip(self._totals, deal, strict=True)]
        if len(deal) > 1:
            by_deck = [measures(counts, self._plan) for counts in deal]
            for name, deals in self._deals.items():
                deals[tuple(measured[name] for measured in by_deck)] += 1

    def reports(self) -> list[Report]:
        each = zip(self._totals, self._plan.decks, strict=True)
        return [report(counts, self._plan, deck) for counts, deck in each]

    def comparison(self) -> Comparison:
        reports, decks = self.reports(), range(len(self._totals))
        totals = [measures(counts, self._plan) for counts in self._totals]
        # Bonferroni's correction: among so many measures, chance would often mark one.
        tests = len(self._deals) * (len(decks) - 1)
        limit = NormalDist().inv_cdf(1 - _FALSE_ALARMS / 2 / tests)
        rows: list[Row] = [
            {
                "measure": name,
                "values": [_value(total[name]) for total in totals],
                "beyond_chance": [abs(z_score(deals, deck)) > limit for deck in decks],
            }
            for name, deals in self._deals.items()
        ]
        return {"partial": reports[0]["partial"], "decks": reports, "comparison": rows}


def measures(counts: Counts, plan: Plan) -> dict[str, Ratio]:
    """What is compared. A name that ends in % is that of a share."""
    games, actions, events = counts.rounds.total(), counts.actions, counts.events

    def wins(results: Counter[DealResult], who: int) -> Ratio:
        return Ratio(sum(r.shares * n for r, n in results.items() if r.who == who), games * WIN)

    def mean(counter: Counter[int]) -> Ratio:
        return Ratio(sum(value * times for value, times in counter.items()), counter.total())

    return {
        **{
            f"Wins of {who + 1}. {name} %": wins(counts.by_strategy, who)
            for who, name in enumerate(plan.strategies)
        },
        "Wins of the first player %": wins(counts.by_order, 0),
        "Games that end with full safes %": Ratio(counts.endings["full"], games),
        "Mean rounds": mean(counts.rounds),
        "Mean round of the first theft": mean(counts.first_thefts),
        "Games with a theft %": Ratio(counts.first_thefts.total(), games),
        "Turns aimed at a rival %": Ratio(counts.aimed[True], counts.aimed.total()),
        "Turns with an Object in the Loot %": Ratio(counts.turns[True], counts.turns.total()),
        "Sales that bring the whole value %": Ratio(counts.sales[True], counts.sales.total()),
        "Thieves who stop, and could draw %": Ratio(
            actions["stop"], actions["stop"] + actions["draw"]
        ),
        "Per game: successful thefts": Ratio(events["theft_ended"], games),
        "Per game: cards stolen": Ratio(events["stole"], games),
        "Per game: Traps sprung": Ratio(events["trap_sprung"], games),
        **{f"Per game: {kind}": Ratio(actions[kind], games) for kind in ACTION_KINDS},
    }


def z_score(deals: Counter[tuple[Ratio, ...]], deck: int) -> float:
    """How many standard errors a deck's measure is from the first deck's.

    This is the normal approximation to a paired permutation test. If the two decks played alike,
    the difference between them in each deal would be as likely to have the other sign.
    """
    pairs = [(ratios[0], ratios[deck], times) for ratios, times in deals.items()]
    amount = sum((a.amount + b.amount) * times for a, b, times in pairs)
    over = sum((a.over + b.over) * times for a, b, times in pairs)
    # Each is scaled by `over`, which keeps it a whole number and leaves the score as it is.
    gaps = [((b.amount - a.amount) * over - (b.over - a.over) * amount, n) for a, b, n in pairs]
    spread = sqrt(sum(gap**2 * times for gap, times in gaps))
    return sum(gap * times for gap, times in gaps) / spread if spread else 0.0


def _value(ratio: Ratio) -> float | None:
    return round(ratio.amount / ratio.over, 4) if ratio.over else None
