"""Going on without someone: the decisions that depend on who is connected, and on time.

A vote is carried by the request of the last person who had not asked. Programs and absent people
have no say, so nobody waits for them.
"""

from protocol.errors import refusal
from server.tables import decisions
from server.tables.entries import Entry
from server.tables.record import Member
from server.tables.table import Table


def start(table: Table, member: Member | None) -> Entry | None:
    record, presence, grace = table.record, table.presence, table.node.settings.lobby_grace
    if member is None:
        raise refusal("not_host", "only the host can do that")
    decisions.check_lobby(record)
    missing = bool(record.series and (record.held or presence.away_since))
    by_right = member is record.host and not missing
    if not by_right and (wait := grace - presence.seated_for(member)) > 0:
        if record.held:
            raise refusal("too_early", "seats are held for the others", wait, "seats_held")
        if missing:
            raise refusal("too_early", "someone who has a seat is away", wait, "someone_away")
        raise refusal("not_host", "only the host can start the game just yet", wait)
    if len(record.members) < 2:
        raise refusal("too_few_players", "a game needs two players: wait for one, or add a bot")
    if by_right or _is_carried(table, member, record.host):
        return {"kind": "started"}
    return _vote(table, member)


def stand_in(table: Table, member: Member, seat: int) -> Entry | None:
    record, patience = table.record, table.node.settings.stand_in_after
    if record.phase != "playing":
        text = "a bot can stand in only during the game"
        raise refusal("not_allowed", text, reason="not_playing")
    if not record.stand_ins:
        raise refusal("not_allowed", "this table has no stand-ins", reason="no_stand_ins")
    sitter = decisions.in_seat(record, seat)
    if sitter is member:
        raise refusal("not_allowed", "that is your own seat", reason="own_seat")
    if sitter.bot or sitter.stand_in:
        return None
    away = table.presence.away_for(sitter)
    if away is not None and away >= patience and record.changes < decisions.MAX_CHANGES:
        return {"kind": "stand_in", "member": sitter.id}
    # Also for one who is away, or they could hold the table up by reconnecting now and then.
    deciding = sitter is record.mover and not record.clock_seconds
    waited = table.timer.deciding_for if deciding else None
    if waited is not None and waited >= patience:
        carried = _is_carried(table, member, sitter)
        return table.bots.move(timed_out=False) if carried else _vote(table, member)
    if waits := [
        patience - so_far for so_far in (away, waited) if so_far is not None and so_far < patience
    ]:
        raise refusal("too_early", f"seat {seat} has not been waited for long enough", min(waits))
    decisions.check_room(record)
    if record.clock_seconds:
        text = f"seat {seat} is connected, and the clock moves for whoever is slow"
        raise refusal("not_allowed", text, reason="clock_runs")
    text = f"seat {seat} is connected, and has nothing to decide"
    raise refusal("not_allowed", text, reason="not_their_turn")


def _is_carried(table: Table, asker: Member, awaited: Member | None) -> bool:
    return all(
        member in (asker, awaited) or member.program or member.id in table.record.asked
        for member in table.presence.connected
    )


def _vote(table: Table, member: Member) -> Entry | None:
    return None if member.id in table.record.asked else {"kind": "asked", "member": member.id}
