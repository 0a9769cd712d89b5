"""A simulation in the terminal: its progress, and then its report as tables with bars."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from ladri.simulator.report import Report
from protocol.cards import Catalogue
from server.game.state import LAST_ROUND, QUIET_ROUNDS

_BAR = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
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


def charts(report: Report, cards: Catalogue, encoding: str) -> Group:
    page, games = _Page(report["games"], encoding), report["games"]
    lengths = Counter[int]()
    for rounds, count in report["rounds"].items():
        lengths[(int(rounds) - 1) // 10] += count
    spans = range(min(lengths), max(lengths) + 1)
    bots = [f"{number}. {level}" for number, level in enumerate(report["bots"], 1)]
    places = _PLACES[: len(bots)]
    parts: list[Text | Table] = [
        Text(
            f"{games:,} bot game{'s' * (games > 1)}: {', '.join(report['bots'])}. "
            f"Seed {report['seed']}.",
            "bold",
        ),
        page.wins("Wins by bot", bots, report["wins"], report["win_intervals"]),
        *_denied(report),
        page.wins("By turn order", places, report["wins_by_order"], report["order_intervals"]),
        page.shares("Ending", {_ENDINGS[end]: count for end, count in report["endings"].items()}),
        page.shares("Rounds", {f"{ten * 10 + 1}-{ten * 10 + 10}": lengths[ten] for ten in spans}),
        Text(
            f"The median game has {report['median_rounds']:g} rounds.\n"
            f"Per game: {report['thefts_per_game']:.2f} successful thefts, "
            f"{report['stolen_per_game']:.2f} cards stolen, "
            f"{report['traps_per_game']:.2f} Traps sprung."
        ),
        _choices(report),
        page.per_game("Action", report["actions_per_game"]),
        page.per_game("Thefts, by means", report["thefts_by_means"]),
        page.cards(cards, report["cards"]),
    ]
    spaced = [Group(part, Text()) for part in parts]
    return Group(
        *spaced, Text("Coins are taken in a sale and used to pay. A used Trap sprang.", "dim")
    )


def _denied(report: Report) -> Iterator[Text]:
    if denied := report["denied"]:
        low, high = denied["interval"]
        yield Text(
            f"Denied {', '.join(denied['what'])}, bot 1 wins {denied['ratio']:.2f} times a fair "
            f"share (95% interval: {low:.2f} - {high:.2f})."
        )


def _choices(report: Report) -> Table:
    table = _table("How often", "share")
    for label, share in {
        "A turn has an Object in the Loot": report["loot_with_object"],
        "A sale brings the whole value": report["sales_at_full_value"],
        "A thief stops, who could draw": report["thief_stops"],
    }.items():
        table.add_row(label, "-" if share is None else f"{share:.1%}")
    return table


class _Page:
    def __init__(self, games: int, encoding: str) -> None:
        self.games, self.encoding = games, encoding

    def per_game(self, title: str, counts: dict[str, float]) -> Table:
        table = _table(title, "per game", "share")
        for label, count in counts.items():
            share = count / (sum(counts.values()) or 1)
            table.add_row(label, f"{count:.2f}", f"{share:.1%}", self._bar(share, _BAR))
        return table

    def wins(
        self, title: str, labels: list[str], wins: list[float], intervals: list[list[float]]
    ) -> Table:
        table = _table(title, "games", "share", "95% interval")
        for label, won, (low, high) in zip(labels, wins, intervals, strict=True):
            share = won / self.games
            between = f"{low:.1%} - {high:.1%}"
            table.add_row(label, f"{won:,.1f}", f"{share:.1%}", between, self._bar(share, _BAR))
        return table

    def shares(self, title: str, counts: dict[str, int]) -> Table:
        table = _table(title, "games", "share")
        for label, count in counts.items():
            share = count / self.games
            table.add_row(label, f"{count:,}", f"{share:.1%}", self._bar(share, _BAR))
        return table

    def cards(self, cards: Catalogue, fates: dict[str, dict[str, float]]) -> Table:
        table = _table("Cards, per game", "copies", *next(iter(fates.values())), bar="taken")
        most = max(fate["taken"] for fate in fates.values()) or 1.0
        for id_, fate in fates.items():
            counts = [f"{count:.2f}" if count else "-" for count in fate.values()]
            bar = self._bar(fate["taken"] / most, _BAR // 2)
            table.add_row(Text(cards[id_]["name"]), str(cards[id_]["copies"]), *counts, bar)
        return table

    def _bar(self, share: float, width: int) -> Text:
        if not self.encoding.startswith("utf"):
            return Text("#" * round(share * width), "cyan")
        whole, part = divmod(round(share * width * 8), 8)
        return Text(("█" * whole + _EIGHTHS[part]).rstrip(), "cyan")


def _table(title: str, *numbers: str, bar: str = "") -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(title, min_width=15, overflow="fold")
    for heading in numbers:
        table.add_column(heading, justify="right", min_width=5, no_wrap=True, overflow="crop")
    table.add_column(bar, overflow="crop")
    return table
