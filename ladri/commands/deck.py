"""`ladri deck`."""

from pathlib import Path

import click

from ladri.commands.deck_option import BUILT_IN, DeckChoice


@click.command()
@click.argument("name", default="standard")
@click.option(
    "--print",
    "kit",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a print-and-play kit to this HTML file. NAME may then be a deck file.",
)
@click.option(
    "--lang",
    type=click.Choice(["en", "it"], case_sensitive=False),
    help="The kit's language.  [default: from the locale]",
)
def deck(name: str, kit: Path | None, lang: str | None) -> None:
    """Show a deck as a file to edit, or make a kit to play it on paper.

    NAME is standard, quick or classic.

    \b
    ladri deck quick > mine.toml
    ladri simulate --deck mine.toml
    ladri deck mine.toml --print kit.html
    """
    if kit:
        _write_kit(name, kit, lang)
    elif name in BUILT_IN:
        from server.game.deck_file import built_in_file

        click.echo(built_in_file(name).decode(), nl=False)
    else:
        raise click.UsageError(f"without --print, NAME must be one of {', '.join(BUILT_IN)}")


def _write_kit(name: str, path: Path, language: str | None) -> None:
    from client_cli.words import local_language
    from ladri.print_kit import print_kit

    shown = click.format_filename(path)
    # Someone who takes FILE for the deck to print must not have their deck written over.
    if path.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(
            f"--print names the kit to write, which must end in .html, and {shown} does not. "
            "For a deck of your own: ladri deck mine.toml --print kit.html"
        )
    chosen = DeckChoice().convert(name, None, None)
    assert chosen
    try:
        path.write_text(print_kit(chosen, language or local_language()), "utf-8")
    except OSError as error:
        raise click.ClickException(f"cannot write {shown}: {error.strerror}") from None
    click.echo(f"Wrote {shown}. Open it in a browser, and print it on A4 or Letter.")
