"""A table's one timer: what it will do by itself, if nobody does anything first.

It runs only while someone is at the table. A slow table's clock is in slow_clock.py instead.
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from server.clock import Timer
from server.tables.node import Node
from server.tables.presence import Presence
from server.tables.record import Record

_ROUNDING = 0.01  # an event loop's timers may be this early
_TIME_TO_REPORT = 6.0  # seconds for another node to find, and say, that it cannot save a move


class Due(NamedTuple):
    what: Literal["bot", "clock", "deal", "freed", "back"]
    subject: int  # the sitter's id for "freed" and "back"; otherwise the step
    after_wait: bool = False  # for a vote: it is waiting for people who have not voted


class TableTimer:
    def __init__(
        self, node: Node, record: Record, presence: Presence, on_due: Callable[[Due], None]
    ) -> None:
        self.due: Due | None = None  # a new object whenever the timer starts again
        self._node, self._record, self._presence, self._on_due = node, record, presence, on_due
        self._timer: Timer | None = None
        self._deadline = 0.0
        self._step, self._step_since = -1, 0.0
        self._asked_since: float | None = None
        self._paused, self._deferred = True, False

    @property
    def clock_ms(self) -> int | None:
        if self.due is None or self.due.what != "clock":
            return None
        return max(0, round((self._deadline - self._node.clock.now()) * 1000))

    @property
    def deciding_for(self) -> float:
        """How long the mover has had to decide."""
        return self._node.clock.now() - self._step_since

    def update(self, at_least: float = 0) -> None:
        """Call after any change. A timer for what is still due keeps running."""
        record, presence, now = self._record, self._presence, self._node.clock.now()
        if presence.is_deserted:
            self._paused = True
            self.stop()
            return
        if self._paused:
            self._paused, self._step, self._asked_since = False, -1, None
            presence.restart_absences()
        if record.game and record.game.step != self._step:
            self._step, self._step_since = record.game.step, now
        if not record.asked:
            self._asked_since = None
        elif self._asked_since is None:
            self._asked_since = now
        coming = self._in_game() if record.game else self._in_lobby()
        seconds, due = min(coming, default=(0, None))
        if due != self.due:
            self.stop()
            if due:
                self.due, self._deferred = due, False
                self._wait(max(seconds, at_least))

    def restart(self, at_least: float = 0) -> None:
        """Start every wait afresh after an outage, so that nobody loses time to it."""
        self._paused = True
        self.stop()
        self.update(at_least)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.due = self._timer = None

    def close(self) -> None:
        """Stop for good, and let go of the table, which is then freed without the collector."""
        self.stop()
        del self._on_due

    def _in_lobby(self) -> Iterator[tuple[float, Due]]:
        record, away = self._record, self._presence.away_since
        grace, now = self._node.settings.lobby_grace, self._node.clock.now()
        # Only a rematch can be full and still in its lobby. Any other table starts when it fills.
        if len(record.sitters) == record.seats and not away:
            yield 0, Due("deal", 0)
        if len(record.sitters) > 1 and any(s.id in record.asked for s in record.sitters):
            yield self._vote("deal", grace)
        for sitter in record.people:
            # Two kinds of absent people keep their seats: a private table's host, who may have
            # switched apps to send the invite, and at a rematch anyone with a key, whom a notice
            # can call back.
            keeps_seat = (
                sitter.player if record.series else sitter is record.host and not record.public
            )
            if sitter.id in away and not (record.slow or keeps_seat):
                yield away[sitter.id] + grace - now, Due("freed", sitter.id)

    def _in_game(self) -> Iterator[tuple[float, Due]]:
        record, settings = self._record, self._node.settings
        if (mover := record.mover) is None:
            return
        if mover.stand_in and mover.id not in self._presence.away_since:
            yield 0, Due("back", mover.id)  # they only seemed away, while their node was cut off
        elif record.is_played_by_bot(mover):
            yield settings.bot_delay, Due("bot", self._step)
        elif record.asked:
            yield self._vote("bot", settings.stand_in_after)
        elif record.clock_seconds and not record.slow:
            yield record.clock_seconds, Due("clock", self._step)

    def _vote(self, what: Literal["bot", "deal"], patience: float) -> tuple[float, Due]:
        """A vote passes once everyone has voted, or after `patience` seconds without the rest."""
        if not self._presence.holdouts():
            return 0, Due(what, self._step)
        assert self._asked_since is not None
        left = self._asked_since + patience - self._node.clock.now()
        return left, Due(what, self._step, after_wait=True)

    def _wait(self, seconds: float) -> None:
        self._deadline = self._node.clock.now() + seconds
        self._timer = self._node.clock.call_later(seconds, self._fire)

    def _fire(self) -> None:
        assert self.due
        left, mover = self._deadline - self._node.clock.now(), self._record.mover
        remote = self.due.what == "clock" and mover and self._presence.is_remote(mover)
        if left > _ROUNDING:
            self._wait(left)
        elif remote and not self._deferred:
            # Leave the timeout to the mover's own node, which knows of any outage that they had.
            # But act after one more full clock, so that a player cannot stall for ever by moving
            # from node to node.
            self._deferred = True
            self._wait(max(self._record.clock_seconds or 0, _TIME_TO_REPORT))
        else:
            self._on_due(self.due)
