"""The clock of a slow table, which runs even while nobody is connected.

Its deadline is in the log, and the store keeps the time at which the table next needs attention.
A sweep on every node asks the store which tables are due. Whatever a node then does is a log
entry, so it happens once however many nodes try.
"""

from server.tables.bot_moves import BotMoves
from server.tables.entries import Entry
from server.tables.node import Node
from server.tables.record import Record

_TIMEOUTS_TO_RESIGN = 3
_GRACE_AFTER_OUTAGE = 3600  # seconds that everyone gets for a move, once the server is back
_LONGEST_WARNING = 6 * 3600  # the warning comes with a quarter of the time left, or at most this


def clock_ms(node: Node, deadline: float) -> int:
    deadline = max(deadline, node.up_since + _GRACE_AFTER_OUTAGE)
    return max(0, round((deadline - node.clock.wall()) * 1000))


def due_at(record: Record) -> int | None:
    """When `overdue` will next have something to do; 0 for at once."""
    if not record.slow or not record.mover:
        return None
    if record.deadline is None or record.is_played_by_bot(record.mover) or _abandoned(record):
        return 0
    if record.warned or not record.mover.player:
        return int(record.deadline)
    assert record.clock_seconds
    return int(record.deadline - min(record.clock_seconds / 4, _LONGEST_WARNING))


def overdue(node: Node, record: Record, bots: BotMoves) -> Entry | None:
    """The entry that the passing of time has called for, if any."""
    now, due = node.clock.wall(), due_at(record)
    if due is None or now < due:
        return None
    assert record.mover and record.clock_seconds
    if abandoned := _abandoned(record):
        return {"kind": "resigned", "member": abandoned[0]}
    if record.is_played_by_bot(record.mover):
        return bots.move(timed_out=False)
    if record.deadline is None:  # its log is from a release that kept no deadline
        return {"kind": "extended", "until": now + record.clock_seconds}
    if now < int(record.deadline):
        return {"kind": "warned"}
    if now < int(until := node.up_since + _GRACE_AFTER_OUTAGE):
        return {"kind": "extended", "until": until}
    return bots.move(timed_out=True)


def _abandoned(record: Record) -> list[int]:
    return [sitter.id for sitter in record.contenders if sitter.timeouts >= _TIMEOUTS_TO_RESIGN]
