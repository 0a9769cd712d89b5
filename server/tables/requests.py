"""The requests of someone who is at a table."""

from collections.abc import Callable

from protocol.client_messages import Act, AddBot, Contribute, FreeSeat, StandIn, Start
from protocol.errors import refusal
from protocol.server_messages import Chat
from server.tables import judge
from server.tables.audience import Guest
from server.tables.entries import Entry, Newcomer
from server.tables.hall import Hall
from server.tables.record import Member
from server.tables.table import Table


async def act(guest: Guest, request: Act) -> None:
    table = _table(guest)

    def decide() -> Entry:
        _table(guest)  # the seat may have been resumed elsewhere while this waited
        return judge.act(table.record, guest.member, request["step"], request["action"])

    async with table:
        table.announce(await table.commit(decide))


async def add_bot(guest: Guest, request: AddBot) -> None:
    level = request.get("level", "normal")
    await _change(guest, lambda table: judge.add_bot(table.record, guest.member, level))


async def free_seat(guest: Guest, request: FreeSeat) -> None:
    await _change(guest, lambda table: judge.free_seat(table.record, guest.member, request["seat"]))


async def start(guest: Guest, request: Start) -> None:
    await _change(guest, lambda table: judge.start(table.record, guest.member))


async def contribute(guest: Guest, request: Contribute) -> None:
    share = request["randomness"]
    await _change(guest, lambda table: judge.contribute(table.record, _member(guest), share))


async def stand_in(guest: Guest, request: StandIn) -> None:
    def decide(table: Table) -> Entry | None:
        _member(guest)
        patience = table.node.settings.stand_in_after - table.node.clock.now()
        waits = {id_: since + patience for id_, since in table.audience.away_since.items()}
        return judge.stand_in(table.record, request["seat"], waits)

    await _change(guest, decide)


async def leave(guest: Guest) -> None:
    if guest.member:
        await _change(guest, lambda table: {"kind": "left", "member": _member(guest).id})
    else:
        _table(guest).depart(guest)
        guest.send({"type": "left", "reason": "left"})


def chat(guest: Guest, text: str) -> None:
    table, member = _table(guest), _member(guest)
    line: Chat = {"type": "chat", "seat": member.seat, "name": member.name, "text": text}
    table.audience.tell(line)
    if peers := table.node.store.peers:
        peers.say(table.id, line)


async def rematch(hall: Hall, guest: Guest) -> None:
    table = _table(guest)
    async with table:
        await table.refresh()
        record, seat = table.record, _member(guest).seat
        judge.check_over(record)
        bots: list[tuple[int, Newcomer]] = [
            (m.seat, {"name": m.name, "token": None, "bot": m.bot, "randomness": None})
            for m in record.members
            if m.bot
        ]
        # The same table for everyone who asks, unless that one has expired.
        code = await hall.make(
            b"rematch %d" % table.id,
            guest.origin,
            record.deck,
            record.seats,
            record.public,
            record.clock_seconds,
            bots,
        )
        if entry := await table.commit(lambda: judge.rematch(record, seat, code)):
            table.announce(entry)
        elif record.rematch:
            guest.send(record.rematch)


async def _change(guest: Guest, decide: Callable[[Table], Entry | None]) -> None:
    table = _table(guest)
    async with table:
        await table.refresh()
        entry = await table.commit(lambda: decide(_table(guest)))
        table.announce(entry, None if entry else guest)


def _table(guest: Guest) -> Table:
    if guest.table is None:
        raise refusal("not_at_table", "you are not at a table: create, join, resume or watch one")
    return guest.table


def _member(guest: Guest) -> Member:
    if guest.member is None:
        raise refusal("not_seated", "you are watching: only a player can do that")
    return guest.member
