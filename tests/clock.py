"""A clock that moves only when a test says so."""

from dataclasses import dataclass

from server.clock import Clock


@dataclass(eq=False)
class _Timer:
    at: float
    callback: object
    timers: list

    def cancel(self):
        if self in self.timers:
            self.timers.remove(self)


class FakeClock(Clock):
    def __init__(self):
        self.time = 0.0
        self.timers = []

    def now(self):
        return self.time

    def wall(self):
        return 1_800_000_000 + self.time

    def call_later(self, seconds, callback):
        self.timers.append(_Timer(self.time + seconds, callback, self.timers))
        return self.timers[-1]

    def advance(self, seconds):
        """Fire what falls due, each at its own time."""
        end = self.time + seconds
        while due := [timer for timer in self.timers if timer.at <= end]:
            timer = min(due, key=lambda timer: timer.at)
            timer.cancel()
            self.time = max(self.time, timer.at)
            timer.callback()
        self.time = end

    def freeze(self, seconds):
        """As for a process that was stopped: timers run on, and `now` does not."""
        for timer in self.timers:
            timer.at -= seconds
        self.advance(0)
