"""`ladri games`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.options import ca_option, terminal_options

if TYPE_CHECKING:
    from client_cli.invite import Invite
    from client_cli.my_games import Row
    from client_cli.terminal_client import TerminalClient
    from ladri.commands.player_command import PlayerCommand


@click.command()
@click.argument("url", nargs=-1, metavar="[URL]")
@click.option("--json", "as_json", is_flag=True, help="List them for a program to read.")
@click.option("--again", metavar="CODE", help="Invite the players of a finished game to another.")
@click.option("--decline", metavar="CODE", help="Turn down an invitation.")
@click.option("--link", is_flag=True, help="Print the private link for another device of yours.")
@click.option("--qr", is_flag=True, help="The same, with its QR code.")
@click.option("--forget-me", is_flag=True, help="Erase all that the server keeps of you.")
@ca_option
@terminal_options
def games(
    url: tuple[str, ...],
    as_json: bool,
    again: str | None,
    decline: str | None,
    link: bool,
    qr: bool,
    forget_me: bool,
    ca: str | None,
    lang: str | None,
    plain: bool,
) -> None:
    """List your games, on every server that you have used or at URL.

    If URL is the private link from another device of yours, the two then share their games.
    """
    if sum(map(bool, (as_json, again, decline, link or qr, forget_me))) > 1:
        raise click.UsageError("Choose one of --json, --again, --decline, --link and --forget-me.")

    import json

    from client_cli.invite import Invite, secret_in
    from client_cli.my_games import ask_every_server
    from client_cli.seats import saved_seats
    from client_cli.table.invitation import show_player_link
    from ladri.commands.player_command import PlayerCommand

    cli, pasted = PlayerCommand(lang, plain), " ".join(url)

    async def work() -> None:
        if secret_in(pasted, "key"):
            return await cli.link_devices(pasted, ca)
        server = cli.invite(pasted, with_code=False).at("") if pasted else None
        if link or qr or forget_me:
            if not (client := await _client_at(cli, server, ca)):
                return None
            if forget_me:
                return await _forget(client)
            return show_player_link(cli.terminal, client.player, qr)
        seats = saved_seats()[0]
        if server:
            await (client := cli.client(ca)).meet(server)
            mine = await client.my_games()
            seats = [s for s in seats if Invite.parse(s.invite).server == client.player.server]
        else:
            mine = await ask_every_server(cli.terminal)
        if code := again or decline:
            return await _answer(cli, mine.find(cli.words, code), bool(again))
        seats = list(filter(mine.lacks, seats))
        if as_json:
            return click.echo(json.dumps(mine.as_json(seats), indent=1))
        return cli.terminal.say(*mine.lines(cli.words, seats))

    cli.run(work)


async def _client_at(
    cli: "PlayerCommand", server: "Invite | None", ca: str | None
) -> "TerminalClient | None":
    """At the server that was named, or else the only one known, or else the one that is picked."""
    from rich.text import Text

    from client_cli.failures import UserError
    from client_cli.invite import Invite
    from client_cli.my_games import known_servers

    if server is None:
        if not (known := known_servers(cli.terminal)):
            raise UserError(cli.words("mine.no_server"))
        hosts = [Text(player.server) for player in known]
        index = await cli.terminal.choose(cli.words("ask.server"), hosts) if known[1:] else 0
        if index is None:
            return None
        server, ca = Invite(known[index].server), ca or known[index].ca
    await (client := cli.client(ca)).meet(server)
    return client


async def _answer(cli: "PlayerCommand", row: "Row", again: bool) -> None:
    """Ask for a rematch and wait in its lobby, or decline one."""
    client, code, key = cli.client(row.player.ca), row.invite.code, row.player.key
    if again:
        rematch = await client.ask(row.invite, {"type": "rematch", "table": code, "key": key})
        await client.join(row.invite.at(rematch["table"]), row.name, insist=True)
    else:
        await client.ask(row.invite, {"type": "decline", "table": code, "key": key})
        cli.terminal.say(cli.words("mine.declined"))


async def _forget(client: "TerminalClient") -> None:
    from client_cli.invite import Invite
    from client_cli.seats import saved_seats

    terminal, words, player = client.terminal, client.words, client.player
    terminal.say(words("player.forget_sure"), words("player.forget_stays"))
    if not await terminal.agrees(words("ask.forget", where=player.server)):
        return
    mine = await client.my_games()
    await client.ask(Invite(player.server), {"type": "forget_me", "key": player.key})
    for seat in saved_seats()[0]:
        if not mine.lacks(seat):
            seat.forget()
    player.path.unlink(missing_ok=True)
    terminal.say(words("player.forgotten"))
