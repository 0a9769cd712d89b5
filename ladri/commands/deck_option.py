"""The `--deck FILE` option that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from server.game.deck import Deck

BUILT_IN = ("standard", "classic")

Command = TypeVar("Command", bound=Callable[..., Any])


def deck_option(envvar: str | None = None) -> Callable[[Command], Command]:
    """Pass the command `deck`: the file's or the built-in one, or None if none is named."""
    return click.option(
        "--deck",
        metavar="FILE",
        type=click.Path(readable=False),
        envvar=envvar,
        show_envvar=envvar is not None,
        callback=_load,
        help="Use this TOML deck, or `classic`. `ladri deck` prints one to start from.",
    )


def _load(ctx: click.Context, param: click.Parameter, path: str | None) -> "Deck | None":
    if path is None or ctx.resilient_parsing:
        return None
    from pathlib import Path

    from server.game.deck_file import MAX_BYTES, DeckError, built_in_deck, parse_deck

    if path in BUILT_IN and not Path(path).is_file():
        return built_in_deck(path)
    name = click.format_filename(path)
    try:
        with Path(path).open("rb") as file:
            return parse_deck(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise click.ClickException(f"cannot read the deck {name}: {error.strerror}") from None
    except DeckError as error:
        raise click.ClickException(f"{name}: {error}") from None
