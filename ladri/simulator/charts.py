"""A simulation in the terminal: its progress, and then its findings as tables with bars."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.progress import MofNCompleteColumn, Progress
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from ladri.processes.client_process import escaped
from ladri.simulator.comparison import Comparison
from ladri.simulator.report import Report
from protocol.cards import Catalogue
from protocol.house_rules import DRAFT
from server.game.state import LAST_ROUND, QUIET_ROUNDS

_PLACES = ["first", "second", "third", "fourth"]
_ENDINGS = {
    "full": "full safes",
    "quiet": f"{QUIET_ROUNDS} quiet rounds",
    "dawn": f"dawn, at round {LAST_ROUND}",
}


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    """Shown on standard error, and only if that is a terminal."""
    console = Console(stderr=True)
    console.quiet = not console.is_terminal  # rich 14.0 ends even a disabled bar with a newline
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=console.quiet) as bar:
        task = bar.add_task("Playing", total=games)
        yield lambda played: bar.update(task, completed=played)


def of_report(report: Report, cards: Catalogue) -> Table:
    games, first_theft = report["games"], report["median_first_theft"]
    bots = [f"{number}. {name}" for number, name in enumerate(report["bots"], 1)]
    places = _PLACES[: len(bots)]
    endings = {_ENDINGS[end]: count for end, count in report["endings"].items()}
    return _page(
        _heading([report]),
        _wins("Wins by bot", bots, report["wins"], report["win_intervals"]),
        _wins("By turn order", places, report["wins_by_order"], report["order_intervals"]),
        _games_by("Ending", endings, games),
        _games_by("Rounds", _lengths(report), games),
        Text(
            f"The median game has {report['median_rounds']:g} rounds.\n"
            + (f"The median round of the first theft is {first_theft:g}.\n" if first_theft else "")
            + f"Per game: {report['thefts_per_game']:.2f} successful thefts, "
            f"{report['stolen_per_game']:.2f} cards stolen, "
            f"{report['traps_per_game']:.2f} Traps sprung."
        ),
        _how_often(report),
        _per_game("Action", report["actions_per_game"]),
        _per_game("Thefts, by means", report["thefts_by_means"]),
        _cards(cards, report["cards"]),
        Text("Coins are taken in a sale and used to pay. A used Trap sprang.", "dim"),
    )


def side_by_side(comparison: Comparison) -> Table:
    reports = comparison["decks"]
    table = Table(Column(overflow="fold"), box=None, padding=0)
    for report in reports:
        table.add_column(escaped(report["deck"]), justify="right", min_width=9, overflow="fold")
        table.add_column(width=3)
    for row in comparison["comparison"]:
        label, shape = row["measure"], ".1%" if row["measure"].endswith("%") else ".2f"
        cells: list[Text] = []
        for value, marked in zip(row["values"], row["beyond_chance"], strict=True):
            cells += Text(_number(value, shape), "bold" if marked else ""), Text(" *" * marked)
        table.add_row(label.removesuffix(" %"), *cells)
    return _page(
        _heading(reports),
        table,
        Text(
            "* differs from the first deck by more than chance would explain. Were the decks\n"
            "alike, 19 runs in 20 would mark nothing. More games show smaller differences.",
            "dim",
        ),
    )


def _heading(reports: list[Report]) -> Group:
    first = reports[0]
    games = f"{first['games']:,} bot game{'s' * (first['games'] > 1)}"
    each = " with each deck" if reports[1:] else ""
    lines = [Text(f"{games}{each}: {', '.join(first['bots'])}. Seed {first['seed']}.", "bold")]
    if first["partial"]:
        lines.append(Text("This report is partial: the run was stopped early.", "bold yellow"))
    for report in reports:
        lines += map(Text, _about(report))
    return Group(*lines)


def _about(report: Report) -> Iterator[str]:
    changed = [
        f"{key} = {json.dumps(value)}"
        for key, value in report["house_rules"].items()
        if value != DRAFT.get(key)
    ]
    rules = f"house rules: {', '.join(changed)}" if changed else "the draft's rules"
    yield f"Deck {escaped(report['deck'])}, with {rules}."
    if report["hard_untrained"]:
        yield (
            "  `hard` has not learned this game: it was trained on standard and quick alone. "
            "It may miss what your changes allow, so a person could play it very differently."
        )
    if denied := report["denied"]:
        low, high = denied["interval"]
        yield (
            f"  Denied {', '.join(denied['what'])}, bot 1 wins {denied['ratio']:.2f} times a fair "
            f"share (95% interval: {low:.2f} - {high:.2f})."
        )


def _lengths(report: Report) -> dict[str, int]:
    """The games by their rounds, in spans of 10, or of 2 where every game is short."""
    rounds = {int(length): count for length, count in report["rounds"].items()}
    span = 2 if max(rounds) <= 30 else 10
    games = Counter[int]()
    for length, count in rounds.items():
        games[(length - 1) // span * span] += count
    return {f"{n + 1}-{n + span}": games[n] for n in range(min(games), max(games) + 1, span)}


def _how_often(report: Report) -> Table:
    table = _table("How often", "share")
    for label, share in {
        "A game has a theft": report["games_with_theft"],
        "A turn is aimed at a rival": report["turns_at_rivals"],
        "A turn has an Object in the Loot": report["loot_with_object"],
        "A sale brings the whole value": report["sales_at_full_value"],
        "A thief stops, who could draw": report["thief_stops"],
    }.items():
        table.add_row(label, _number(share, ".1%"))
    return table


def _wins(title: str, labels: list[str], wins: list[float], intervals: list[list[float]]) -> Table:
    table = _table(title, "games", "share", "95% interval")
    for label, won, (low, high) in zip(labels, wins, intervals, strict=True):
        share = won / sum(wins)
        table.add_row(label, f"{won:,.1f}", f"{share:.1%}", f"{low:.1%} - {high:.1%}", _bar(share))
    return table


def _games_by(title: str, counts: dict[str, int], games: int) -> Table:
    table = _table(title, "games", "share")
    for label, count in counts.items():
        table.add_row(label, f"{count:,}", f"{count / games:.1%}", _bar(count / games))
    return table


def _per_game(title: str, counts: dict[str, float]) -> Table:
    table = _table(title, "per game", "share")
    for label, count in counts.items():
        share = count / (sum(counts.values()) or 1)
        table.add_row(label, f"{count:.2f}", f"{share:.1%}", _bar(share))
    return table


def _cards(cards: Catalogue, fates: dict[str, dict[str, float]]) -> Table:
    table = _table("Cards, per game", "copies", *next(iter(fates.values())), bar="taken")
    most = max(fate["taken"] for fate in fates.values()) or 1.0
    for id_, fate in fates.items():
        counts = [_number(count or None, ".2f") for count in fate.values()]
        bar = _bar(fate["taken"] / most, width=12)
        table.add_row(cards[id_]["name"], str(cards[id_]["copies"]), *counts, bar)
    return table


def _page(*parts: RenderableType) -> Table:
    page = Table.grid(padding=(1, 0))
    for part in parts:
        page.add_row(part)
    return page


def _table(title: str, *numbers: str, bar: str = "") -> Table:
    figures = [Column(heading, justify="right", min_width=5, no_wrap=True) for heading in numbers]
    labels = Column(title, min_width=15, overflow="fold")
    return Table(labels, *figures, bar, box=None, pad_edge=False)


def _bar(share: float, width: int = 24) -> ProgressBar:
    return ProgressBar(1, share, width, complete_style="cyan", finished_style="cyan")


def _number(value: float | None, shape: str) -> str:
    return "-" if value is None else format(value, shape)
