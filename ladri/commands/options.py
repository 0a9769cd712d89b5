"""The options that several commands share."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar, get_args

import click

Command = TypeVar("Command", bound=Callable[..., Any])


class Seconds(click.FloatRange):
    """A range of seconds that also refuses `nan`, which click's own range accepts."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail(f"nan is not in the range {self.min}<=x<={self.max}.", param, ctx)
        return seconds


class BotLevels(click.Choice[str]):
    """Looked up on first use, since `ladri --help` must not wait for the protocol to load."""

    def __init__(self) -> None:
        self.case_sensitive = False

    @cached_property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from protocol.client_messages import BotLevel

        return get_args(BotLevel)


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
        type=BotLevels(),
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


def server_address(ctx: object, param: object, text: str | None) -> str | None:
    if not text:
        return None
    from client_cli.invite import Invite

    try:
        return Invite.parse(text).server
    except ValueError:
        raise click.BadParameter("it should look like https://example.org") from None


public_url_option = click.option(
    "--public-url",
    metavar="URL",
    callback=server_address,
    help="Invite guests to this address: a tunnel or forwarded port of yours that leads here.",
)
