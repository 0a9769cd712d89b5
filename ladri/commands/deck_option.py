"""The `--deck FILE` option that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from server.game.deck import Deck

Command = TypeVar("Command", bound=Callable[..., Any])


def deck_option(envvar: str | None = None) -> Callable[[Command], Command]:
    """Pass the command `deck`: the parsed file, or None if there is none."""
    return click.option(
        "--deck",
        metavar="FILE",
        type=click.Path(readable=False),
        envvar=envvar,
        show_envvar=envvar is not None,
        callback=_load,
        help="Use this TOML deck. `ladri deck` prints the standard one to start from.",
    )


def _load(ctx: click.Context, param: click.Parameter, path: str | None) -> "Deck | None":
    if path is None or ctx.resilient_parsing:
        return None
    from pathlib import Path

    from server.game.deck_file import MAX_BYTES, DeckError, parse_deck

    name = click.format_filename(path)
    try:
        with Path(path).open("rb") as file:
            return parse_deck(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise click.ClickException(f"cannot read the deck {name}: {error.strerror}") from None
    except DeckError as error:
        raise click.ClickException(f"{name}: {error}") from None
