"""`ladri watch`."""

import click

from ladri.options import ca_option, terminal_options


@click.command()
@click.argument("invite", nargs=-1, required=True, metavar="INVITE")
@ca_option
@terminal_options
def watch(invite: tuple[str, ...], ca: str | None, lang: str | None, plain: bool) -> None:
    """Watch a game, seeing only what everyone may."""
    from client_cli.table.visit import Visit
    from ladri.commands.conversation import Conversation

    talk = Conversation(lang, plain)

    async def work() -> None:
        table = talk.invite(invite)
        await Visit(talk.terminal, talk.dialling(ca)).watch(table)

    talk.run(work)
