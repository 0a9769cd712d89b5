"""`ladri tables`."""

import click

from ladri.commands.options import ca_option, terminal_options


@click.command()
@click.argument("url", nargs=-1, required=True, metavar="URL")
@ca_option
@terminal_options
def tables(url: tuple[str, ...], ca: str | None, lang: str | None, plain: bool) -> None:
    """List a server's public tables."""
    from client_cli.drawing.company import describe_rules
    from client_cli.drawing.listings import describe_table
    from client_cli.invite import command_line, command_with_invite
    from ladri.commands.player_command import PlayerCommand
    from protocol.client_messages import ListTables
    from protocol.server_messages import Tables
    from protocol.text import is_code

    cli = PlayerCommand(lang, plain)
    terminal, words = cli.terminal, cli.words

    async def work() -> None:
        client = cli.client(ca)
        server = await client.meet(cli.invite(" ".join(url), with_code=False).at(""))

        async def ask(password: str | None) -> Tables:
            request = ListTables(type="list_tables")
            if password:
                request["password"] = password
            answer: Tables = await client.ask(server, request)
            return answer

        # We print commands to be pasted, so a code must be no more than a code.
        listed = [t for t in (await client.with_password(ask))["tables"] if is_code(t["table"])]
        for table in listed:
            terminal.say(describe_table(words, table), describe_rules(words, table))
            command = "join" if table["phase"] == "lobby" else "watch"
            terminal.show_to_copy(command_with_invite(command, server.at(table["table"]), ca))
        if not listed:
            flags = ["--public", "--server", server.server, *(["--ca", ca] if ca else [])]
            terminal.say(words("tables.none", command=command_line("ladri", "host", *flags)))

    cli.run(work)
