"""`ladri deck`."""

import click

from ladri.commands.deck_option import BUILT_IN


@click.command()
@click.argument("name", type=click.Choice(BUILT_IN), default="standard")
def deck(name: str) -> None:
    """Print the standard deck, or the classic one, as a file to edit.

    \b
    ladri deck > mine.toml
    ladri simulate --deck mine.toml
    ladri play --deck mine.toml
    """
    from server.game.deck_file import built_in_file

    click.echo(built_in_file(name).decode(), nl=False)
