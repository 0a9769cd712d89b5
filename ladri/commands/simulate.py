"""`ladri simulate`."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import deck_option
from ladri.commands.running_programs import patience_option, prepare_to_run_programs

if TYPE_CHECKING:
    from server.game.deck import Deck

_GAMES = click.IntRange(1, 1_000_000)


def _entrants(ctx: click.Context, param: click.Parameter, text: str) -> list[str]:
    from ladri.strategies.names import entrant_named

    names: list[str] = []
    for part in text.split(","):
        names += [part.strip()] if re.search("[:.]", part) else part.lower().split()
    try:
        for name in names:
            entrant_named(name, patience=0)
    except ValueError as problem:
        raise click.BadParameter(str(problem)) from None
    if not 2 <= len(names) <= 4:
        raise click.BadParameter("name one bot for each of 2 to 4 seats, as in normal,random")
    return names


@click.command(context_settings={"show_default": True})
@click.option("--games", metavar="N", type=_GAMES, default=1000, help="Games to play.")
@click.option(
    "--bots",
    metavar="BOT,BOT[,...]",
    default="normal,normal,normal",
    callback=_entrants,
    help="One for each seat: a level, as for `ladri play`; honest, which never steals; "
    "FILE.py:NAME, a strategy of yours; or cmd:COMMAND, a client in any language.",
)
@click.option("--seed", metavar="N", default=1, help="The same seed gives the same result.")
@deck_option()
@click.option(
    "--deny",
    metavar="NAME[,...]",
    multiple=True,
    help="Kinds of action, or ids of cards, that the first bot may not use.",
)
@click.option("--only", metavar="N", type=_GAMES, help="Play just the game with this number.")
@click.option(
    "--replays",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save each game there, for `ladri replay`.",
)
@patience_option(10.0, "How long a bot of yours may take to move.")
@click.option(
    "--jobs", metavar="N", type=click.IntRange(1, 256), help="Cores to use; all, unless given."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of tables.")
def simulate(
    games: int,
    bots: list[str],
    seed: int,
    deck: "Deck | None",
    deny: tuple[str, ...],
    only: int | None,
    replays: Path | None,
    patience: float,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Play many games between bots, and report how they went.

    Each deal is played once for each seat, with the bots rotated through the turn order.

    \b
    ladri simulate --bots mine.py:choose,hard
    ladri simulate --bots "cmd:node bot.js,normal" --games 100
    ladri simulate --bots hard,hard --deck mine.toml --deny examine
    """
    from rich.console import Console

    from ladri.simulator import runner
    from ladri.simulator.charts import charts, progress_bar
    from ladri.simulator.games import SimulationFailed
    from ladri.simulator.plan import Plan
    from server.game.deck_file import standard_deck

    deck = deck or standard_deck()
    numbers = range(only - 1, only) if only else range(games)
    plan = Plan(deck, bots, numbers, seed, _denied(deny, deck), patience, replays)
    if replays:
        _make_folder(replays)
    prepare_to_run_programs()
    os.environ.setdefault("PYTHONHASHSEED", "0")  # or a strategy that walks a set would not repeat
    try:
        with progress_bar(len(numbers)) as on_progress:
            report = runner.simulate(plan, jobs, on_progress)
    except SimulationFailed as failure:
        text, number = failure.args
        if number is not None:
            text += f"\nTo repeat it, run the same command with: --seed {seed} --only {number + 1}"
        raise click.ClickException(text) from None
    if as_json:
        click.echo(json.dumps(report))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(charts(report, deck.cards, console.encoding))


def _denied(typed: tuple[str, ...], deck: "Deck") -> tuple[str, ...]:
    from protocol.parsing import ACTION_KINDS

    names = tuple(dict.fromkeys(" ".join(typed).lower().replace(",", " ").split()))
    for name in names:
        if name not in ACTION_KINDS and name not in deck.cards:
            kinds, cards = ", ".join(ACTION_KINDS), ", ".join(deck.cards)
            message = f"{name!r} is neither an action ({kinds}) nor a card ({cards})"
            raise click.BadParameter(message, param_hint="--deny")
    return names


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise click.ClickException(f"cannot make {folder}: {problem.strerror}") from None
