"""The options that the commands for players share."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def terminal_options(command: Command) -> Command:
    """Pass the command `lang` and `plain`."""
    plain = click.option(
        "--plain", is_flag=True, help="Plain lines and one answer a line, for screen readers."
    )
    lang = click.option(
        "--lang",
        type=click.Choice(["en", "it"], case_sensitive=False),
        help="English or Italian.  [default: from the locale]",
    )
    return lang(plain(command))


def bot_options(command: Command) -> Command:
    """Pass the command `level` and `bot_delay`."""
    level = click.option(
        "--level",
        type=click.Choice(["random", "normal", "hard"], case_sensitive=False),
        default="normal",
        show_default=True,
        help="How well the bots play.",
    )
    delay = click.option(
        "--bot-delay",
        metavar="SECONDS",
        type=click.FloatRange(0, 60),
        callback=_refuse_nan,
        help="The pause before a bot's move.  [default: 0.7; 0 if input is piped]",
    )
    return level(delay(command))


def _refuse_nan(ctx: object, param: object, seconds: float | None) -> float | None:
    """It passes any range."""
    if seconds and math.isnan(seconds):
        raise click.BadParameter("nan is not in the range 0<=x<=60.")
    return seconds


name_option = click.option("--name", help="Your name at the table.  [default: your login name]")
ca_option = click.option(
    "--ca",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="Also trust the certificate authority in this PEM file.",
)
