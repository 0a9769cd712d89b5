"""`ladri simulate`."""

import json
from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import deck_option

if TYPE_CHECKING:
    from server.game.deck import Deck


def _levels(ctx: click.Context, param: click.Parameter, text: str) -> list[str]:
    from ladri.simulator.runner import BOTS

    levels = text.lower().replace(",", " ").split()
    for level in levels:
        if level not in BOTS:
            raise click.BadParameter(f"{level!r} is not a level; use {', '.join(BOTS)}")
    if not 2 <= len(levels) <= 4:
        raise click.BadParameter("name one level for each of 2 to 4 seats, as in normal,random")
    return levels


@click.command(context_settings={"show_default": True})
@click.option(
    "--games", metavar="N", type=click.IntRange(1, 1_000_000), default=1000, help="Games to play."
)
@click.option(
    "--bots",
    metavar="LEVEL,LEVEL[,...]",
    default="normal,normal,normal",
    callback=_levels,
    help="A level for each seat: random, normal, hard, or honest (normal, but it never steals). "
    "A game with hard takes seconds.",
)
@click.option("--seed", metavar="N", default=1, help="The same seed gives the same result.")
@deck_option()
@click.option(
    "--jobs", metavar="N", type=click.IntRange(1, 61), help="Cores to use; all, unless given."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of tables.")
def simulate(
    games: int, bots: list[str], seed: int, deck: "Deck | None", jobs: int | None, as_json: bool
) -> None:
    """Play many games between bots, and report how they went.

    The bots take each place in the turn order in rotation.
    """
    from concurrent.futures.process import BrokenProcessPool

    from rich.console import Console

    from ladri.simulator import runner
    from ladri.simulator.charts import charts, progress_bar
    from server.game.deck_file import standard_deck

    deck = deck or standard_deck()
    try:
        with progress_bar(games) as on_progress:
            report = runner.simulate(deck, bots, games, seed, jobs, on_progress)
    except BrokenProcessPool:
        raise click.ClickException("a worker process was killed; try fewer --jobs") from None
    if as_json:
        click.echo(json.dumps(report))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(charts(report, deck.cards, console.encoding))
