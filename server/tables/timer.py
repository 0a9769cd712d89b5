"""A table's one timer: what it will do by itself, if nobody does anything first."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from server.clock import Timer
from server.tables.node import Node
from server.tables.presence import Presence
from server.tables.record import Record

_ROUNDING = 0.01  # an event loop's timers may be this early
_TIME_TO_REPORT = 6.0  # in which another node finds that it cannot save a move, and says so


class Due(NamedTuple):
    what: Literal["bot", "clock", "deal", "freed", "back"]
    key: int  # the step; for the last two, the member


class TableTimer:
    def __init__(
        self, node: Node, record: Record, presence: Presence, on_due: Callable[[Due], None]
    ) -> None:
        self.due: Due | None = None  # a new object whenever the timer starts again
        self._node, self._record, self._presence, self._on_due = node, record, presence, on_due
        self._timer: Timer | None = None
        self._deadline = 0.0
        self._step, self._step_since = -1, 0.0
        self._paused, self._deferred = True, False

    @property
    def clock_ms(self) -> int | None:
        if self.due is None or self.due.what != "clock":
            return None
        return max(0, round((self._deadline - self._node.clock.now()) * 1000))

    @property
    def deciding_for(self) -> float:
        """How long the decision that is now due has been."""
        return self._node.clock.now() - self._step_since

    def update(self, at_least: float = 0) -> None:
        """Call after any change. A timer for what is still due keeps running."""
        record, presence = self._record, self._presence
        # Paused while all its people are away. With only bots left, it plays for spectators.
        if not presence.clients or (presence.away_since and not presence.connected):
            self._paused = True
            self._stop()
            return
        if self._paused:
            self._paused, self._step = False, -1
            presence.forgive_absence()
        if record.game and record.game.step != self._step:
            self._step, self._step_since = record.game.step, self._node.clock.now()
        due, seconds = self._next_in_game() if record.game else self._next_in_lobby()
        if due != self.due:
            self._stop()
            if due:
                self.due, self._deferred = due, False
                self._wait(max(seconds, at_least))

    def restart(self, at_least: float = 0) -> None:
        """After downtime, which is charged to nobody."""
        self._paused = True
        self._stop()
        self.update(at_least)

    def close(self) -> None:
        self._stop()
        del self._on_due  # a cycle, which would keep the table in memory

    def _next_in_lobby(self) -> tuple[Due | None, float]:
        record, away = self._record, self._presence.away_since.copy()
        if len(record.members) == record.seats and not away:  # a rematch: others deal as they fill
            return Due("deal", 0), 0
        if (host := record.host) and not record.public and not record.series:
            away.pop(host.id, None)  # they may be sending the invite, from this very phone
        if not away:
            return None, 0
        first = min(away, key=away.__getitem__)
        grace = self._node.settings.lobby_grace
        return Due("freed", first), away[first] + grace - self._node.clock.now()

    def _next_in_game(self) -> tuple[Due | None, float]:
        if (mover := self._record.mover) is None:
            return None, 0
        if mover.stand_in and mover.id not in self._presence.away_since:
            return Due("back", mover.id), 0  # their node was cut off, and is back
        if mover.bot or mover.stand_in:
            return Due("bot", self._step), self._node.settings.bot_delay
        if self._record.clock_seconds:
            return Due("clock", self._step), self._record.clock_seconds
        return None, 0

    def _stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.due = self._timer = None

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
            # The mover's own node keeps their time, and knows of any downtime that they have had.
            # This one steps in after a second helping, so that hopping between nodes buys no more.
            self._deferred = True
            self._wait(max(self._record.clock_seconds or 0, _TIME_TO_REPORT))
        else:
            self._on_due(self.due)
