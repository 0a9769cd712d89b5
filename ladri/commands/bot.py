"""`ladri bot`."""

from functools import partial
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from ladri.commands.deck_option import deck_option
from ladri.commands.options import BotLevels, ca_option
from ladri.commands.running_programs import patience_option

if TYPE_CHECKING:
    from server.game.deck import Deck


@click.command(context_settings={"show_default": True})
@click.argument("invite")
@click.option("--level", type=BotLevels(), default="normal", help="How well it plays.")
@click.option(
    "--strategy", metavar="FILE.py:NAME", help="Play a strategy of yours; or MODULE:NAME."
)
@click.option("--name", help="Its name at the table. By default, one that is free.")
@patience_option(60.0, "How long the strategy may take to move.")
@click.option(
    "--stay",
    is_flag=True,
    help="INVITE is a server: keep a public table open there, and play whoever comes.",
)
@click.option(
    "--seats", metavar="N", type=click.IntRange(2, 4), default=2, help="With --stay: at each table."
)
@click.option(
    "--tables",
    metavar="N",
    type=click.IntRange(1, 50),
    default=4,
    help="With --stay: the most games at once.",
)
@deck_option()
@click.option(
    "--password",
    envvar="LADRI_PASSWORD",
    show_envvar=True,
    help="With --stay: the server's password, unless you have given it to another ladri command.",
)
@ca_option
def bot(
    invite: str,
    level: str,
    strategy: str | None,
    name: str | None,
    patience: float,
    stay: bool,
    seats: int,
    tables: int,
    deck: "Deck | None",
    password: str | None,
    ca: str | None,
) -> None:
    """Seat a built-in bot, or your own strategy, at a table on any server.

    It thinks on this machine, and is a client like any other.

    \b
    ladri bot INVITE --strategy mine.py:choose
    ladri bot SERVER --strategy mine.py:choose --stay
    """
    import asyncio

    from client_cli import ConnectionFailed, Invite
    from client_cli.link import trust
    from client_cli.stored import Unreadable
    from client_cli.words import inert
    from ladri.online.playing import BotFailed, OnlineBot, play_once
    from ladri.online.staying import Stay, stay_on_server
    from ladri.processes.signals import run_until_signalled
    from ladri.strategies.names import python_strategy_named, strategy_named
    from protocol.errors import Refused

    if strategy and _given("level"):
        raise click.UsageError("give --level or --strategy, not both")
    if not stay and any(map(_given, ("seats", "tables", "deck"))):
        raise click.UsageError("--seats, --tables and --deck go with --stay")
    try:
        place = Invite.parse(invite)
        if stay and place.code:
            raise ValueError(f"--stay makes its own tables: give just the server, {place.server}")
        if not stay and not place.code:
            raise ValueError("it names a server, but no table: an invite ends in /t/CODE")
    except ValueError as problem:
        raise click.BadParameter(str(problem), param_hint="INVITE") from None
    try:
        named = python_strategy_named if strategy else strategy_named
        start = named(strategy or level, patience)
    except ValueError as problem:
        raise click.BadParameter(str(problem), param_hint="--strategy") from None
    try:
        ssl = trust(ca) if ca else None
    except OSError:
        raise click.BadParameter(f"{ca} holds no PEM certificate", param_hint="--ca") from None

    online_bot = OnlineBot(strategy or level, start, name, ssl)
    wanted = Stay(seats, tables, deck, password)
    staying = partial(stay_on_server, online_bot, place, wanted)
    try:
        run_until_signalled(staying if stay else partial(play_once, online_bot, place))
    except asyncio.CancelledError:
        if not stay:  # with --stay, a signal is the ordinary way to stop
            raise click.Abort from None
    except BotFailed as problem:
        raise click.ClickException(str(problem)) from None
    except (ConnectionFailed, Refused, Unreadable) as problem:
        if isinstance(problem, Refused) and problem.code == "bad_password":
            raise click.ClickException("the password is wrong or missing: see --password") from None
        raise click.ClickException(inert(str(problem))) from None


def _given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT
