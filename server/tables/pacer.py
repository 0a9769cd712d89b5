"""The one thing that a table will do by itself, if nobody does anything first."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from server.tables.audience import Audience
from server.tables.clock import Timer
from server.tables.node import Node
from server.tables.record import Record

_ROUNDING = 0.01  # an event loop's timers may be this early


class Due(NamedTuple):
    what: Literal["bot", "clock", "freed", "back"]
    key: int  # the step; for the last two, the member


class Pacer:
    def __init__(
        self, node: Node, record: Record, audience: Audience, on_due: Callable[[Due], None]
    ) -> None:
        self.due: Due | None = None  # a new object whenever the timer starts again
        self._node, self._record, self._audience, self._on_due = node, record, audience, on_due
        self._timer: Timer | None = None
        self._deadline = 0.0
        self._paused, self._deferred = True, False

    @property
    def clock_ms(self) -> int | None:
        if self.due is None or self.due.what != "clock":
            return None
        return max(0, round((self._deadline - self._node.clock.now()) * 1000))

    def update(self, at_least: float = 0) -> None:
        """Call after any change. A timer for what is still due keeps running."""
        away = self._audience.away_since
        # Paused while all its people are away. With only bots left, it plays for spectators.
        if not self._audience.guests or (away and len(away) == len(self._record.people)):
            self._paused = True
            self.stop()
            return
        if self._paused:
            self._paused = False
            away.update(dict.fromkeys(away, self._node.clock.now()))
        due, seconds = self._next()
        if due != self.due:
            self.stop()
            if due:
                self.due, self._deferred = due, False
                self._wait(max(seconds, at_least))

    def restart(self, at_least: float = 0) -> None:
        """After downtime, which is charged to nobody."""
        self._paused = True
        self.stop()
        self.update(at_least)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.due = self._timer = None

    def close(self) -> None:
        self.stop()
        del self._on_due  # a cycle, which would keep the table in memory

    def _next(self) -> tuple[Due | None, float]:
        record, away, settings = self._record, self._audience.away_since, self._node.settings
        if record.game is None:
            if not away:
                return None, 0
            first = min(away, key=away.__getitem__)
            return Due("freed", first), away[first] + settings.lobby_grace - self._node.clock.now()
        if (mover := record.mover) is None:
            return None, 0
        if mover.stand_in and mover.id not in away:  # their node was cut off, and is back
            return Due("back", mover.id), 0
        if mover.bot or mover.stand_in:
            return Due("bot", record.game.step), settings.bot_delay
        if record.clock_seconds:
            return Due("clock", record.game.step), record.clock_seconds
        return None, 0

    def _wait(self, seconds: float) -> None:
        self._deadline = self._node.clock.now() + seconds
        self._timer = self._node.clock.call_later(seconds, self._fire)

    def _fire(self) -> None:
        assert self.due
        left, mover = self._deadline - self._node.clock.now(), self._record.mover
        remote = self.due.what == "clock" and mover and self._audience.is_remote(mover)
        if left > _ROUNDING:
            self._wait(left)
        elif remote and not self._deferred:
            # The mover's own node keeps their time, and knows of any downtime that they have had.
            # This one steps in after a second helping, so that hopping between nodes buys no more.
            self._deferred = True
            self._wait(self._record.clock_seconds or 0)
        else:
            self._on_due(self.due)
