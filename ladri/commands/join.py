"""`ladri join`."""

import click

from ladri.options import ca_option, name_option, terminal_options


@click.command()
@click.argument("invite", nargs=-1, required=True, metavar="INVITE")
@name_option
@ca_option
@terminal_options
def join(
    invite: tuple[str, ...], name: str | None, ca: str | None, lang: str | None, plain: bool
) -> None:
    """Sit down at a friend's table."""
    from client_cli.table.visit import Visit
    from ladri.commands.conversation import Conversation

    talk = Conversation(lang, plain)

    async def work() -> None:
        table, wanted = talk.invite(invite), talk.name(name)
        visit = Visit(talk.terminal, talk.dialling(ca))
        await visit.join(table, wanted, ca, insist=name is not None)

    talk.run(work)
