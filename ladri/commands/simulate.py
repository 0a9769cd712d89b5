"""`ladri simulate`."""

import json
import os
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import DeckChoice
from ladri.commands.running_programs import patience_option, prepare_to_run_programs

if TYPE_CHECKING:
    from server.game.deck import Deck

_GAMES = click.IntRange(1, 1_000_000)
_INTERRUPTED = 130  # a shell's status for a command that Ctrl-C ended


def _strategies(ctx: click.Context, param: click.Parameter, text: str) -> list[str]:
    from ladri.strategies.names import strategy_named

    names: list[str] = []
    for part in text.split(","):
        names += [part.strip()] if re.search("[:.]", part) else part.lower().split()
    try:
        for name in names:
            strategy_named(name, patience=0)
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
    callback=_strategies,
    help="One for each seat: a level, as for `ladri play`; honest, which never steals; "
    "FILE.py:NAME or MODULE:NAME, a strategy of yours; or cmd:COMMAND, a client in any language.",
)
@click.option("--seed", metavar="N", default=1, help="The same seed gives the same result.")
@click.option(
    "--deck",
    "decks",
    metavar="DECK",
    type=DeckChoice(),
    multiple=True,
    help="A built-in deck or a deck file. Repeat it to compare decks.  [default: standard]",
)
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
    decks: "tuple[Deck, ...]",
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
    ladri simulate --bots hard,hard --deck quick --deck mine.toml
    """
    from rich.console import Console

    from ladri.simulator import charts, runner
    from ladri.simulator.comparison import Findings
    from ladri.simulator.games import SimulationFailed
    from ladri.simulator.plan import Plan
    from server.game.deck_file import built_in

    decks = decks or (built_in("standard"),)
    numbers = range(only - 1, only) if only else range(games)
    plan = Plan(list(decks), bots, numbers, seed, _denied(deny, decks), patience, replays)
    prepare_to_run_programs()
    # Otherwise a strategy that iterates over a set would choose differently in each run.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    findings, interrupted = Findings(plan), False
    try:
        with charts.progress_bar(len(numbers)) as show, closing(runner.play(plan, jobs)) as deals:
            for deal in deals:
                findings.add(deal)
                show(findings.games)
    except KeyboardInterrupt:
        interrupted = True
    except SimulationFailed as failure:
        text, number = failure.args
        if number is not None:
            text += f"\nTo repeat it, run the same command with: --seed {seed} --only {number + 1}"
        raise click.ClickException(text) from None

    console = Console(markup=False, emoji=False, highlight=False)
    if not findings.games:
        click.echo("Stopped before the first deal had been played out.", err=True)
    elif as_json:
        click.echo(json.dumps(findings.comparison() if decks[1:] else findings.reports()[0]))
    elif decks[1:]:
        console.print(charts.side_by_side(findings.comparison()))
    else:
        console.print(charts.of_report(findings.reports()[0], decks[0].cards))
    if interrupted:
        raise SystemExit(_INTERRUPTED)


def _denied(typed: tuple[str, ...], decks: "tuple[Deck, ...]") -> tuple[str, ...]:
    from protocol.parsing import ACTION_KINDS

    names = tuple(dict.fromkeys(" ".join(typed).lower().replace(",", " ").split()))
    ids = dict.fromkeys(id_ for deck in decks for id_ in deck.cards)
    for name in names:
        if name not in ACTION_KINDS and name not in ids:
            kinds, cards = ", ".join(ACTION_KINDS), ", ".join(ids)
            message = f"{name!r} is neither an action ({kinds}) nor a card ({cards})"
            raise click.BadParameter(message, param_hint="--deny")
    return names
