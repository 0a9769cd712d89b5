"""`ladri watch`."""

import click

from ladri.commands.options import ca_option, terminal_options


@click.command()
@click.argument("invite", nargs=-1, required=True, metavar="INVITE")
@ca_option
@terminal_options
def watch(invite: tuple[str, ...], ca: str | None, lang: str | None, plain: bool) -> None:
    """Watch a game, seeing only what everyone may."""
    from ladri.commands.player_command import PlayerCommand

    cli = PlayerCommand(lang, plain)
    cli.run(lambda: cli.client(ca).watch(cli.invite(" ".join(invite))))
