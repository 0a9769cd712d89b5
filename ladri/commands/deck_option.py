"""The `--deck` option that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

if TYPE_CHECKING:
    from server.game.deck import Deck

# The same as in `deck_file`, which is too slow to import for every `--help`.
BUILT_IN = ("standard", "quick", "classic")

Command = TypeVar("Command", bound=Callable[..., Any])


class DeckChoice(click.ParamType["Deck | None"]):
    """A built-in deck's name, or the path of a deck file. The file wins if there are both."""

    name = "deck"

    def convert(self, value: Any, param: object, ctx: click.Context | None) -> "Deck | None":
        if ctx and ctx.resilient_parsing:
            return None
        from pathlib import Path

        from server.game.deck_file import MAX_BYTES, DeckError, built_in, parse_deck

        path, shown = Path(value), click.format_filename(value)
        if value in BUILT_IN and not path.is_file():
            return built_in(value)
        try:
            with path.open("rb") as file:
                return parse_deck(file.read(MAX_BYTES + 1), click.format_filename(path.name))
        except OSError as error:
            raise click.ClickException(
                f"cannot read the deck {shown}: {error.strerror}. "
                f"The built-in decks are {', '.join(BUILT_IN)}"
            ) from None
        except DeckError as error:
            raise click.ClickException(f"{shown}: {error}") from None

    def shell_complete(self, ctx: object, param: object, incomplete: str) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="file")]


def deck_option(envvar: str | None = None) -> Callable[[Command], Command]:
    """Pass the command `deck`, which is None if none is named."""
    return click.option(
        "--deck",
        type=DeckChoice(),
        envvar=envvar,
        show_envvar=envvar is not None,
        help="Play `standard`, `quick`, `classic`, or a deck file such as `ladri deck` prints.",
    )
