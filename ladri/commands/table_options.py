"""The options that the commands for players share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ladri.commands.seconds import Seconds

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
        type=Seconds(0, 60),
        help="The pause before a bot's move.  [default: 0.7; 0 if input is piped]",
    )
    return level(delay(command))


name_option = click.option("--name", help="Your name at the table.  [default: your login name]")
ca_option = click.option(
    "--ca",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="Also trust the certificate authority in this PEM file.",
)
