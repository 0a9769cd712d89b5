"""The requests that name a table, or make one."""

import secrets

from protocol.client_messages import Create, GetReplay, Join, Peek, Resume, Watch
from protocol.errors import Refused, refusal
from server.game.deck_file import standard_deck
from server.tables import judge, messages
from server.tables.audience import Guest
from server.tables.entries import Newcomer
from server.tables.hall import Hall
from server.tables.node import Interrupted
from server.tables.record import Member, hash_token
from server.tables.table import Table

_PUBLIC_CLOCK = 60
_RETRY_WATCHING = 15.0


async def create(hall: Hall, guest: Guest, request: Create) -> None:
    token = request.get("token") or secrets.token_urlsafe(32)
    hashed, public = hash_token(token), request.get("public", False)
    host: Newcomer = {"name": request["name"], "token": hashed, "bot": None, "randomness": None}
    code = await hall.make(
        hashed,
        guest.origin,
        hall.node.settings.deck or standard_deck(),
        request["seats"],
        public,
        request.get("clock_seconds", _PUBLIC_CLOCK if public else None),
        [(0, host)],
    )
    try:
        await resume(hall, guest, {"type": "resume", "table": code, "token": token})
    except Refused as refused:
        if refused.code == "unavailable":  # the table is saved, so this cannot be an error
            raise Interrupted from None
        raise


async def join(hall: Hall, guest: Guest, request: Join) -> None:
    token = request.get("token") or secrets.token_urlsafe(32)
    hashed, table = hash_token(token), hall.table(request["table"])
    _draw_ticket(hall, guest)
    async with table:
        await table.refresh()
        if entry := await table.commit(lambda: judge.join(table.record, request, hashed)):
            _admit(table, guest, table.record.holder(hashed), token)
            table.announce(entry)
        else:
            await _return(table, guest, token, -1)


async def resume(hall: Hall, guest: Guest, request: Resume) -> None:
    table = hall.table(request["table"])
    _draw_ticket(hall, guest)
    async with table:
        await table.refresh()
        await _return(table, guest, request["token"], request.get("after", -1))


async def watch(hall: Hall, guest: Guest, request: Watch) -> None:
    table = hall.table(request["table"])
    async with table:
        await table.refresh()
        if table.audience.spectators >= hall.node.settings.max_spectators:
            full = "this table has as many spectators as it allows"
            raise refusal("limit_reached", full, _RETRY_WATCHING)
        _admit(table, guest, None, None)
        table.audience.brief(guest, request.get("after", -1), table.pacer.clock_ms)


async def peek(hall: Hall, guest: Guest, request: Peek) -> None:
    table = hall.table(request["table"])
    async with table:
        await table.refresh()
        company = messages.company(table.record, table.audience.away_since)
        guest.send({"type": "table_info", **company, "commitment": table.record.commitment})


async def get_replay(hall: Hall, guest: Guest, request: GetReplay) -> None:
    table = hall.table(request["table"])
    async with table:
        await table.refresh()
        judge.check_over(table.record)
        guest.send({"type": "replay", "replay": messages.replay(table.record)})


def _draw_ticket(hall: Hall, guest: Guest) -> None:
    """Before any wait: if this node now freezes, a later resume on another must outrank this."""
    guest.ticket = int(hall.node.clock.wall() * 1e6)


async def _return(table: Table, guest: Guest, token: str, after: int) -> None:
    hashed = hash_token(token)
    await table.commit(lambda: judge.resume(table.record, hashed))
    if not guest.line.is_open:
        # Its client gave up waiting, and may by now have the seat on another socket.
        table.settle()
        return
    _admit(table, guest, table.record.holder(hashed), token)
    table.audience.brief(guest, after, table.pacer.clock_ms)


def _admit(table: Table, guest: Guest, member: Member | None, token: str | None) -> None:
    table.audience.add(guest, table, member)
    table.pacer.update()
    seat = member.seat if member else None
    guest.send(messages.joined(table.record, seat, token, table.node.settings.public_url))
