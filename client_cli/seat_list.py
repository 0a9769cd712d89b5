"""The saved seats, as `ladri resume` finds and lists them."""

import asyncio
from contextlib import suppress

from rich.text import Text

from client_cli.authority import load_ca
from client_cli.failures import UserError, explain
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, ask
from client_cli.seats import Progress, SavedSeat, saved_seats
from client_cli.stored import modified
from client_cli.terminal import Terminal
from client_cli.words import Words
from protocol.errors import Refused
from protocol.server_messages import TableInfo
from protocol.text import name_key, normal_code

_PATIENCE = 1.5  # seconds for a server to say how a game stands now


def matching_seats(terminal: Terminal, code: str | None, name: str | None) -> list[SavedSeat]:
    """Raises UserError if there is none."""
    words, (seats, problems) = terminal.words, saved_seats()
    terminal.say(*(explain(words, problem) for problem in problems))
    if not seats:
        raise UserError(words("resume.none"))
    fitting = [
        seat
        for seat in seats
        if (code is None or normal_code(code) == seat.code)
        and (name is None or name_key(name) == name_key(seat.name))
    ]
    if not fitting:
        known = words.series(f"{seat.code} ({seat.name})" for seat in seats)
        raise UserError(words("resume.no_match", seats=known))
    return fitting


async def describe_seats(words: Words, seats: list[SavedSeat]) -> list[Text]:
    return list(await asyncio.gather(*(_describe(words, seat) for seat in seats)))


async def _describe(words: Words, seat: SavedSeat) -> Text:
    own, when = seat.own_server, modified(seat.path)
    # A game on this machine stands still while it is closed.
    now = seat.progress if own else await _peek(seat)
    facts = []
    if progress := now or seat.progress:
        if progress.rivals:
            facts.append(words("resume.rivals", rivals=words.series(progress.rivals)))
        if progress.round and progress.to_act:
            key = "resume.your_turn" if progress.to_act == seat.name else "resume.their_turn"
            facts.append(words(key, round=progress.round, name=progress.to_act))
        else:
            facts += filter(None, [words.first(f"resume.{progress.phase}")])
    if not (now or own):
        facts.append(words("resume.silent"))
    key = "away" if own is None else "hosted" if own.shared else "bots"
    where = words(f"resume.{key}", name=seat.name, code=seat.code, invite=seat.invite, when=when)
    return Text(": ").join(filter(None, [where, Text(", ").join(facts)]))


async def _peek(seat: SavedSeat) -> Progress | None:
    with suppress(ConnectionFailed, Refused, OSError):
        async with asyncio.timeout(_PATIENCE):
            invite, ssl = Invite.parse(seat.invite), load_ca(seat.ca) if seat.ca else None
            info: TableInfo = await ask(
                invite, {"type": "peek", "table": seat.code}, "table_info", ssl
            )
        return Progress.of(info, seat.name, info.get("round"), info.get("to_act"))
    return None
