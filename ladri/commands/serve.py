"""`ladri serve`."""

import math
import os
from collections.abc import Callable
from dataclasses import fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any

import click

from ladri.commands.deck_option import deck_option
from ladri.commands.options import server_address
from server.gateway.settings import DEFAULT_PORT, Settings

Command = Callable[..., None]


def default_db() -> str:
    from platformdirs import user_data_path

    return str(user_data_path("ladri", appauthor=False) / "server.sqlite")


def _option(name: str, *more: str, **details: Any) -> Callable[[Command], Command]:
    variable = "LADRI_" + name.removeprefix("--").replace("-", "_").upper()
    return click.option(name, *more, envvar=variable, show_envvar=True, **details)


def _numbers(command: Command) -> Command:
    """An option for each setting that carries help text."""
    for field in reversed(fields(Settings)):
        if field.metadata:
            whole = isinstance(field.default, int)
            command = _option(
                "--" + field.name.replace("_", "-"),
                type=click.INT if whole else click.FLOAT,
                metavar="N" if whole else "SECONDS",
                default=field.default,
                show_default=True,
                callback=_at_least(field.metadata["least"]),
                help=field.metadata["help"],
            )(command)
    return command


def _at_least(least: float) -> Callable[[object, object, float], float]:
    def check(ctx: object, param: object, value: float) -> float:
        if math.isnan(value) or not least <= value < 2**31:
            raise click.BadParameter(f"it must be from {least:g} to {2**31 - 1}")
        return value

    return check


def _origins(ctx: object, param: object, texts: tuple[str, ...]) -> tuple[str, ...]:
    origins = tuple(origin.lower().rstrip("/") for origin in _split(texts))
    if not all(origin == "null" or origin.count("/") == 2 for origin in origins):
        raise click.BadParameter("it should look like https://example.org, with no path")
    return origins


def _networks(
    ctx: object, param: object, text: str | None
) -> tuple[IPv4Network | IPv6Network, ...]:
    if not text or text.lower() in ("0", "false", "no"):
        return ()
    if text.lower() in ("1", "true", "yes", "loopback"):
        text = "127.0.0.0/8,::1"
    try:
        return tuple(ip_network(network, strict=False) for network in _split((text,)))
    except ValueError:
        raise click.BadParameter("it should look like 10.0.0.5,10.1.0.0/16") from None


def _password(ctx: object, param: object, text: str | None) -> str | None:
    # An empty password is more likely an unset shell variable than a wish for an open server.
    # click reads an empty variable as none, so we look for ourselves.
    text = os.environ.get("LADRI_PASSWORD") if text is None else text
    if text is not None and not 1 <= len(text.strip()) <= 256:
        raise click.BadParameter("it must have 1 to 256 characters")
    return text


def _split(texts: tuple[str, ...]) -> list[str]:
    return " ".join(texts).replace(",", " ").split()


@click.command()
@_option("--host", metavar="ADDRESS", help="Listen only here. By default: on every address.")
@_option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    default=DEFAULT_PORT,
    help=f"{DEFAULT_PORT} by default; 0 picks a free one.",
)
@_option(
    "--db",
    metavar="FILE_OR_URL",
    help="A SQLite file or a postgresql:// URL. By default: a file in your data folder.",
)
@deck_option(envvar="LADRI_DECK")
@_option("--built-in-decks-only", is_flag=True, help="Refuse tables with decks of their own.")
@_option("--seed", type=int, help="Deal every table from this number alone. For testing.")
@_option("--cert", type=click.Path(path_type=Path), help="Serve TLS with this PEM certificate.")
@_option("--key", type=click.Path(path_type=Path), help="The certificate's private key.")
@_option("--public-url", metavar="URL", callback=server_address, help="The address for invites.")
@_option(
    "--origin",
    "origins",
    metavar="URL",
    multiple=True,
    callback=_origins,
    help="Allow web pages from here only, and the server's own. May be repeated.",
)
@_option(
    "--trusted-proxy",
    "trusted_proxies",
    metavar="[NETWORKS]",
    is_flag=False,
    flag_value="loopback",
    callback=_networks,
    help="Believe X-Forwarded-For from these addresses; with none given, from loopback.",
)
@_option(
    "--metrics-from",
    metavar="NETWORKS",
    callback=_networks,
    help="Show /metrics to these addresses too. By default: only to loopback, with no proxy.",
)
@_option(
    "--password",
    metavar="TEXT",
    callback=_password,
    help="Ask for this to make a table or see the public ones. An invite works without.",
)
@_option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    help="info by default.",
)
@_numbers
def serve(db: str | None, log_level: str, **settings: Any) -> None:
    """Run a standing server, for many tables at once."""
    import logging

    from server.gateway.listening import CannotStart
    from server.gateway.process import run
    from server.monitoring import log

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(log_level.upper())
    if settings["seed"] is not None:
        click.echo("Warning: with --seed, whoever knows the seed knows every deal.", err=True)
    db = db or default_db()

    def announce(url: str) -> None:
        click.echo(f"Listening on {url}")
        log.info("tables are kept in %s", "PostgreSQL" if "://" in db else db)
        if not settings["host"]:
            log.info("other machines can connect too; --host localhost would keep them out")

    try:
        run(Settings(db=db, **settings), announce)
    except CannotStart as problem:
        raise click.ClickException(str(problem)) from None
