"""`ladri resume`."""

from typing import TYPE_CHECKING

import click

from ladri.options import terminal_options

if TYPE_CHECKING:
    from client_cli.invite import Invite
    from client_cli.seats import SavedSeat
    from ladri.commands.conversation import Conversation


@click.command()
@click.argument("table", required=False)
@click.option("--name", help="Whose seat, if several people play on this machine.")
@click.option("--forget", is_flag=True, help="Delete the saved seat instead of returning to it.")
@terminal_options
def resume(
    table: str | None, name: str | None, forget: bool, lang: str | None, plain: bool
) -> None:
    """Return to an unfinished game.

    TABLE is its code, or its invite if the server has moved to another address. If several saved
    seats fit, you are asked which.
    """
    from ladri.commands.conversation import Conversation

    talk = Conversation(lang, plain)

    async def work() -> None:
        moved = talk.invite((table,)) if table and "/" in table else None
        seats = _matching(talk, moved.code if moved else table, name)
        sure = len(seats) == 1 and (table is not None or not forget)
        seat = seats[0] if sure else await _which(talk, seats, forget)
        if seat and forget:
            await _forget(talk, seat)
        elif seat:
            await _return(talk, seat, moved)

    talk.run(work)


def _matching(talk: "Conversation", table: str | None, name: str | None) -> "list[SavedSeat]":
    from client_cli.seats import saved_seats
    from client_cli.table.trouble import explain
    from ladri.commands.conversation import Stop
    from protocol.text import name_key, normal_code

    seats, problems = saved_seats()
    talk.terminal.say(*(explain(talk.words, problem, "") for problem in problems))
    if not seats:
        raise Stop(talk.words("resume.none"))
    code = table and normal_code(table)
    fitting = [
        seat
        for seat in seats
        if code in (None, seat.code) and (name is None or name_key(name) == name_key(seat.name))
    ]
    if not fitting:
        known = talk.words.series(f"{seat.code} ({seat.name})" for seat in seats)
        raise Stop(talk.words("resume.no_match", seats=known))
    return fitting


async def _which(
    talk: "Conversation", seats: "list[SavedSeat]", forget: bool
) -> "SavedSeat | None":
    from datetime import datetime

    from client_cli.terminal import Prompt

    entries = []
    for seat in seats:
        own = seat.own_server
        key = "away" if own is None else "hosted" if own.shared else "bots"
        when = f"{datetime.fromtimestamp(seat.path.stat().st_mtime):%Y-%m-%d %H:%M}"
        values = {"name": seat.name, "code": seat.code, "invite": seat.invite, "when": when}
        entries.append(talk.words(f"resume.{key}", **values))
    prompt = Prompt(talk.words("resume.which_forget" if forget else "resume.which"), entries)
    by_number = {str(number): seat for number, seat in enumerate(seats, 1)}
    async with talk.terminal.listening():
        while True:
            talk.terminal.ask(prompt)
            if (line := await talk.terminal.read()) is None:
                return None
            if line.text in by_number and (talk.terminal.scripted or line.seen is prompt):
                return by_number[line.text]
            talk.terminal.say(talk.words("mistake.number", n=len(seats)))


async def _forget(talk: "Conversation", seat: "SavedSeat") -> None:
    from client_cli.seats import discard_games

    if own := seat.own_server:
        from ladri.commands.own_server import require_closed

        await require_closed(talk, own)
    seat.forget()
    if own:
        discard_games(own)
    talk.terminal.say(talk.words("resume.forgotten"))


async def _return(talk: "Conversation", seat: "SavedSeat", moved: "Invite | None") -> None:
    from client_cli.table.visit import Visit

    if own := seat.own_server:
        from ladri.commands.own_server import play_at_home, require_closed

        await require_closed(talk, own)
        # Guests look for the old port. Against bots, any will do.
        ports = [own.port] if own.shared else [own.port, 0]
        await play_at_home(talk, seat, own, ports, returning=True)
    else:
        invite = moved or talk.invite((seat.invite,), with_code=False)
        await Visit(talk.terminal, talk.dialling(seat.ca)).play(seat, invite, returning=True)
