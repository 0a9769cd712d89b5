"""A server's public tables, each with the command that leads to it."""

from ssl import SSLContext

from client_cli.invite import Invite
from client_cli.link import Link, LinkOptions
from client_cli.shell import command_line, command_with_invite
from client_cli.terminal import Terminal
from protocol.server_messages import Tables
from protocol.text import is_code


async def show_public_tables(
    terminal: Terminal, server: Invite, ca: str | None, ssl: SSLContext | None
) -> None:
    words, link = terminal.words, await Link.open(server, LinkOptions(ssl=ssl))
    try:
        await link.send({"type": "list_tables"})
        answer: Tables = await link.expect("tables")
    finally:
        await link.close()
    # We print commands to be pasted, so a code must be no more than a code.
    listed = [table for table in answer["tables"] if is_code(table["table"])]
    for table in listed:
        bots, lobby = table.get("bots", []), table["phase"] == "lobby"
        names = words.series(
            words("company.program" if name in bots else "company.person", name=name)
            for name in table["names"]
        )
        free, time = table["seats"] - len(table["names"]), words.time(table["clock_seconds"] or 0)
        terminal.say(
            words("tables.open" if lobby else "tables.playing", names=names, n=free, time=time)
        )
        command = command_with_invite(
            "join" if lobby else "watch", link.invite.at(table["table"]), ca
        )
        terminal.say(words("lobby.command", command=command), verbatim=True)
    if not listed:
        trust = ["--ca", ca] if ca else []
        command = command_line("ladri", "host", "--public", "--server", link.invite.server, *trust)
        terminal.say(words("tables.none", command=command))
