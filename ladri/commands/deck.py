"""`ladri deck`."""

import click


@click.command()
def deck() -> None:
    """Print the standard deck, as a file to edit.

    \b
    ladri deck > mine.toml
    ladri simulate --deck mine.toml
    ladri play --deck mine.toml
    """
    from server.game.deck_file import standard_file

    click.echo(standard_file().decode(), nl=False)
