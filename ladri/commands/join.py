"""`ladri join`."""

import click

from ladri.commands.options import ca_option, name_option, terminal_options


@click.command()
@click.argument("invite", nargs=-1, required=True, metavar="INVITE")
@name_option
@ca_option
@terminal_options
def join(
    invite: tuple[str, ...], name: str | None, ca: str | None, lang: str | None, plain: bool
) -> None:
    """Sit down at a friend's table, or at your own seat if INVITE is a seat link."""
    from client_cli.invite import secret_in
    from ladri.commands.player_command import PlayerCommand

    cli, pasted = PlayerCommand(lang, plain), " ".join(invite)

    async def work() -> None:
        if secret_in(pasted, "key"):
            await cli.link_devices(pasted, ca)
        elif token := secret_in(pasted, "seat"):
            await cli.client(ca).take_over(cli.invite(pasted), token)
        else:
            await cli.client(ca).join(cli.invite(pasted), cli.name(name), insist=name is not None)

    cli.run(work)
