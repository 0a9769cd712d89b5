"""`ladri resume`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.options import ca_option, public_url_option, terminal_options

if TYPE_CHECKING:
    from client_cli.my_games import Row
    from client_cli.seats import OwnServer, SavedSeat
    from ladri.commands.player_command import PlayerCommand


@click.command()
@click.argument("table", required=False)
@click.option("--name", help="Whose seat, if several people play on this machine.")
@click.option("--list", "list_", is_flag=True, help="Only list the unfinished games.")
@click.option("--link", is_flag=True, help="Print a private link that moves the seat elsewhere.")
@click.option("--forget", is_flag=True, help="Delete the saved seat instead of returning to it.")
@public_url_option
@ca_option
@terminal_options
def resume(
    table: str | None,
    name: str | None,
    list_: bool,
    link: bool,
    forget: bool,
    public_url: str | None,
    ca: str | None,
    lang: str | None,
    plain: bool,
) -> None:
    """Return to an unfinished game.

    TABLE is a code from `ladri games`, an invite if the server has moved to another address, or a
    seat link from another device. If several games fit, you are asked which.
    """
    if list_ + link + forget > 1:
        raise click.UsageError("Choose one of --list, --link and --forget.")

    from client_cli.drawing.listings import section_of
    from client_cli.failures import UserError, explain
    from client_cli.invite import secret_in
    from client_cli.my_games import MyGames, ask_every_server, describe_seat
    from client_cli.seats import saved_seats
    from client_cli.table.invitation import Invitation
    from ladri.commands.player_command import PlayerCommand
    from protocol.text import name_key, normal_code

    cli = PlayerCommand(lang, plain)
    terminal, words = cli.terminal, cli.words
    going = not (list_ or link or forget or public_url)

    async def work() -> None:
        if table and secret_in(table, "key"):
            return await cli.link_devices(table, ca)
        moved = cli.invite(table) if table and "/" in table else None
        if moved and going and (token := secret_in(table or "", "seat")):
            return await cli.client(ca).take_over(moved, token)
        code = moved.code if moved else table and normal_code(table)

        def fits(its_code: str, its_name: str) -> bool:
            return code in (None, its_code) and (not name or name_key(name) == name_key(its_name))

        saved, problems = saved_seats()
        terminal.warn(*(explain(words, problem) for problem in problems))
        seats = [seat for seat in saved if fits(seat.code, seat.name)]
        if moved and going and not seats:
            return await cli.client(ca).return_to(moved, name or "")
        # One saved seat that fits needs no list, and so no wait for other servers.
        listing = list_ or (going and not moved and len(seats) != 1)
        mine = await ask_every_server(terminal) if listing else MyGames()
        rows = [row for row in mine.rows if fits(row.invite.code, row.name)]
        rows = [row for row in rows if code or section_of(row.game) != "finished"]
        seats = [seat for seat in seats if MyGames(rows).lacks(seat)]
        entries = [mine.describe(words, row) for row in rows]
        entries += [describe_seat(words, seat) for seat in seats]
        if not entries:
            raise UserError(mine.not_found(words, table or name))
        if list_:
            return terminal.say(*entries)
        index: int | None = 0
        if len(entries) > 1 or (forget and table is None):
            title = words("resume.which_forget" if forget else "resume.which")
            index = await terminal.choose(title, entries)
        if index is None:
            return None
        if index < len(rows):
            return await _go_to(cli, rows[index], ca)
        seat = seats[index - len(rows)]
        own = seat.own_server
        if link and (own or not seat.token):
            raise UserError(words("resume.link_here" if own else "resume.link_games"))
        if public_url and not (own and own.shared):
            raise UserError(words("resume.not_hosted"))
        if forget:
            return await _forget(cli, seat)
        if own:
            return await _serve_again(cli, seat, own, public_url)
        invite, seat.ca = moved or cli.invite(seat.invite, with_code=False), ca or seat.ca
        if link:
            return Invitation().show_seat(terminal, invite, seat.token)
        return await cli.client(seat.ca).play(seat, invite, returning=True)

    cli.run(work)


async def _go_to(cli: "PlayerCommand", row: "Row", ca: str | None) -> None:
    """Accept an invitation or return to a seat. A game that we have left can still be watched."""
    from protocol.errors import Refused

    client = cli.client(ca or row.player.ca)
    if row.game["standing"] == "invited":
        return await client.join(row.invite, row.name, insist=True)
    try:
        return await client.return_to(row.invite, row.name)
    except Refused as refused:
        if refused.error.get("reason") != "seat_left":
            raise
    return await client.watch(row.invite)


async def _forget(cli: "PlayerCommand", seat: "SavedSeat") -> None:
    from client_cli.my_games import describe_seat
    from client_cli.seats import discard_games

    if own := seat.own_server:
        from ladri.hosting.embedded_server import require_closed

        await require_closed(cli.words, own)
    cli.terminal.say(describe_seat(cli.words, seat))
    if not own:
        await cli.client(seat.ca).offer_to_leave(seat)
    seat.path.unlink()
    if own:
        discard_games(own)
    cli.terminal.say(cli.words("resume.forgotten"))


async def _serve_again(
    cli: "PlayerCommand", seat: "SavedSeat", own: "OwnServer", public_url: str | None
) -> None:
    from ladri.hosting.embedded_server import play_embedded, require_closed

    await require_closed(cli.words, own)
    if public_url:
        own.public_url, own.tunnel = public_url, False
    # Guests reconnect to the old port. With only bots, or behind a new tunnel, any port will do.
    ports = [own.port] if own.shared and not own.tunnel else [own.port, 0]
    await play_embedded(cli.setup(), seat, own, ports, moved=own.tunnel or bool(public_url))
