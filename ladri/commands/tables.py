"""`ladri tables`."""

import click

from ladri.commands.options import ca_option, terminal_options


@click.command()
@click.argument("url", nargs=-1, required=True, metavar="URL")
@ca_option
@terminal_options
def tables(url: tuple[str, ...], ca: str | None, lang: str | None, plain: bool) -> None:
    """List a server's public tables."""
    from client_cli.public_tables import show_public_tables
    from ladri.hosting.player_command import PlayerCommand

    cli = PlayerCommand(lang, plain)

    async def work() -> None:
        server = cli.invite(" ".join(url), with_code=False).at("")
        await show_public_tables(cli.terminal, server, ca, cli.ssl(ca))

    cli.run(work)
