"""`ladri resume`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.options import ca_option, public_url_option, terminal_options

if TYPE_CHECKING:
    from client_cli.seats import OwnServer, SavedSeat
    from ladri.hosting.player_command import PlayerCommand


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

    TABLE is its code, its invite if the server has moved to another address, or a seat link from
    another device. If several saved seats fit, you are asked which.
    """
    if list_ + link + forget > 1:
        raise click.UsageError("Choose one of --list, --link and --forget.")

    from client_cli.failures import UserError
    from client_cli.invite import seat_token
    from client_cli.seat_list import describe_seats, matching_seats
    from client_cli.table.invitation import Invitation
    from ladri.hosting.player_command import PlayerCommand

    cli = PlayerCommand(lang, plain)
    terminal, words = cli.terminal, cli.words

    async def work() -> None:
        moved = cli.invite(table) if table and "/" in table else None
        if moved and not (list_ or link or forget) and (token := seat_token(table or "")):
            return await cli.client(ca).take_over(moved, token)
        seats = matching_seats(terminal, moved.code if moved else table, name)
        if list_:
            return terminal.say(*await describe_seats(words, seats))
        index: int | None = 0
        if len(seats) > 1 or (forget and table is None):
            title = words("resume.which_forget" if forget else "resume.which")
            index = await terminal.choose(title, await describe_seats(words, seats))
        if index is None:
            return None
        seat = seats[index]
        if (link and seat.own_server) or (public_url and not _is_hosted(seat)):
            raise UserError(words("resume.link_here" if link else "resume.not_hosted"))
        if forget:
            return await _forget(cli, seat)
        if own := seat.own_server:
            return await _serve_again(cli, seat, own, public_url)
        invite, seat.ca = moved or cli.invite(seat.invite, with_code=False), ca or seat.ca
        if link:
            return Invitation().show_seat(terminal, invite, seat.token)
        return await cli.client(seat.ca).play(seat, invite, returning=True)

    cli.run(work)


def _is_hosted(seat: "SavedSeat") -> bool:
    return seat.own_server is not None and seat.own_server.shared


async def _forget(cli: "PlayerCommand", seat: "SavedSeat") -> None:
    from client_cli.seats import discard_games

    if own := seat.own_server:
        from ladri.hosting.embedded_server import require_closed

        await require_closed(cli, own)
    seat.path.unlink()
    if own:
        discard_games(own)
    cli.terminal.say(cli.words("resume.forgotten"))


async def _serve_again(
    cli: "PlayerCommand", seat: "SavedSeat", own: "OwnServer", public_url: str | None
) -> None:
    from ladri.hosting.embedded_server import play_embedded, require_closed

    await require_closed(cli, own)
    if public_url:
        own.public_url, own.tunnel = public_url, False
    # Guests look for the old port. Against bots, or behind a new tunnel, any will do.
    ports = [own.port] if own.shared and not own.tunnel else [own.port, 0]
    await play_embedded(cli, seat, own, ports, moved=own.tunnel or bool(public_url))
