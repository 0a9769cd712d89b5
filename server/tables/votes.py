"""Going on without someone: the decisions that depend on who is connected, and on time.

A holdout is someone who has a vote and has not cast it. A vote passes here, when the last holdout
asks too. If that person goes or never answers, timer.py passes it instead.
"""

from protocol.client_messages import BotLevel
from protocol.errors import refusal
from server.tables import decisions
from server.tables.entries import Entry
from server.tables.record import Sitter
from server.tables.table import Table


def start(table: Table, sitter: Sitter | None) -> Entry | None:
    record = table.record
    if sitter is None:
        raise refusal("not_host", "only the host can do that")
    decisions.check_lobby(record)
    missing = bool(
        record.series and (record.held or (table.presence.away_since and not record.slow))
    )
    needs_no_vote = sitter is record.host and not missing
    if not needs_no_vote and (wait := _wait_in_lobby(table, sitter)):
        if record.held:
            raise refusal("too_early", "seats are held for the others", wait, "seats_held")
        if missing:
            raise refusal("too_early", "someone who has a seat is away", wait, "someone_away")
        raise refusal("not_host", "only the host can start the game just yet", wait)
    if len(record.sitters) < 2:
        raise refusal("too_few_players", "a game needs two players: wait for one, or add a bot")
    return (
        {"kind": "started"}
        if needs_no_vote or _is_last_to_vote(table, sitter)
        else _vote(table, sitter)
    )


def add_bot(table: Table, sitter: Sitter | None, level: BotLevel) -> Entry:
    """At a rematch, whoever has waited long enough may give a bot any seat that is not taken."""
    record = table.record
    wait = _wait_in_lobby(table, sitter) if sitter and record.series else None
    if sitter is None or (sitter is not record.host and wait != 0):
        raise refusal("not_host", "only the host can do that", wait)
    decisions.check_lobby(record)
    decisions.check_change_limit(record)
    if (seat := record.free_seat()) is None:
        if not record.held:
            raise refusal("table_full", "every seat is taken")
        if wait:
            raise refusal("table_full", "seats are held for the others", wait, "seats_held")
        seat = min(record.held)
    names = [each.name for each in record.sitters] + [each.name for each in record.held.values()]
    return decisions.sit(seat, decisions.bot(level, decisions.bot_name(names)))


def stand_in(table: Table, asker: Sitter, seat: int) -> Entry | None:
    record, patience = table.record, table.node.settings.stand_in_after
    decisions.check_playing(record)
    if record.has_resigned(asker):
        raise refusal("not_seated", "you have resigned: only a player can do that")
    if not record.stand_ins:
        raise refusal("not_allowed", "this table has no stand-ins", reason="no_stand_ins")
    sitter = decisions.in_seat(record, seat)
    if sitter is asker:
        raise refusal("not_allowed", "that is your own seat", reason="own_seat")
    if record.is_played_by_bot(sitter):
        return None
    away = table.presence.away_for(sitter)
    if away is not None and away >= patience and record.changes < decisions.MAX_CHANGES:
        return {"kind": "stand_in", "member": sitter.id}
    # Time spent deciding counts even if they are away, or they could stall by reconnecting often.
    deciding = sitter is record.mover and not record.clock_seconds
    waited = table.timer.deciding_for if deciding else None
    if waited is not None and waited >= patience:
        return (
            table.bots.move(timed_out=False)
            if _is_last_to_vote(table, asker)
            else _vote(table, asker)
        )
    if waits := [
        patience - so_far for so_far in (away, waited) if so_far is not None and so_far < patience
    ]:
        raise refusal("too_early", f"seat {seat} has not been waited for long enough", min(waits))
    decisions.check_change_limit(record)
    if record.clock_seconds:
        text = f"seat {seat} is connected, and the clock moves for whoever is slow"
        raise refusal("not_allowed", text, reason="clock_runs")
    text = f"seat {seat} is connected, and has nothing to decide"
    raise refusal("not_allowed", text, reason="not_their_turn")


def _wait_in_lobby(table: Table, sitter: Sitter) -> float:
    """How much longer they must wait for the others. At a slow table, that is a move's time."""
    record, node = table.record, table.node
    patience = (record.slow and record.clock_seconds) or node.settings.lobby_grace
    return max(0, sitter.seated_at + patience - node.clock.wall())


def _is_last_to_vote(table: Table, asker: Sitter) -> bool:
    return all(holdout is asker for holdout in table.presence.holdouts())


def _vote(table: Table, sitter: Sitter) -> Entry | None:
    return None if sitter.id in table.record.asked else {"kind": "asked", "member": sitter.id}
