"""`ladri tables`."""

import shlex

import click

from ladri.options import ca_option, terminal_options


@click.command()
@click.argument("url", nargs=-1, required=True, metavar="URL")
@ca_option
@terminal_options
def tables(url: tuple[str, ...], ca: str | None, lang: str | None, plain: bool) -> None:
    """List a server's public tables."""
    from client_cli.link import Link
    from ladri.commands.conversation import Conversation
    from protocol.server_messages import Tables
    from protocol.text import is_code

    talk = Conversation(lang, plain)
    words, say = talk.words, talk.terminal.say

    async def work() -> None:
        link = await Link.open(talk.invite(url, with_code=False).at(""), talk.dialling(ca))
        try:
            await link.send({"type": "list_tables"})
            answer: Tables = await link.expect("tables")
        finally:
            await link.close()
        # We print commands to be pasted, so a code must be no more than a code.
        listed = [table for table in answer["tables"] if is_code(table["table"])]
        for table in listed:
            free = table["seats"] - len(table["names"])
            key = "open" if table["phase"] == "lobby" else "playing"
            names = words.series(table["names"])
            say(words(f"tables.{key}", names=names, n=free, seconds=table["clock_seconds"]))
            command = "tables.join" if key == "open" else "tables.watch"
            invite = shlex.quote(str(link.invite.at(table["table"])))
            say(words(command, invite=invite), verbatim=True)
        if not listed:
            say(words("tables.none", server=link.invite.server))

    talk.run(work)
