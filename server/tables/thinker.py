"""Bots' decisions. `hard` thinks in other processes, so that no table delays another."""

import asyncio
import os
from concurrent.futures import Future
from random import Random

from protocol.actions import Action
from server.bots.levels import LEVELS
from server.bots.sight import Sight
from server.bots.workers import Workers
from server.game.offers import offers
from server.game.views import view
from server.monitoring import Metrics, log, whereabouts
from server.tables.record import Record

_PATIENCE = 10.0


class Thinker:
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._workers = max(1, min(4, (os.cpu_count() or 1) - 1))
        self._pool: Workers | None = None
        self._thoughts: list[Future[Action]] = []
        self._rng = Random()  # from the operating system: it owes nothing to any deal

    def choose(self, record: Record) -> Action:
        """A quick move for the seat that must decide: as `normal`, unless it is a `random` bot."""
        level = "random" if record.mover and record.mover.bot == "random" else "normal"
        return LEVELS[level](_sight(record, history=False), self._rng)

    async def think_ahead(self, record: Record) -> Action | None:
        """The move of a `hard` bot that must decide, if there is room for it to think."""
        if not record.mover or record.mover.bot != "hard":
            return None
        self._thoughts = [thought for thought in self._thoughts if not thought.done()]
        if len(self._thoughts) < 2 * self._workers and (action := await self._think(record)):
            return action
        self._metrics.hard_fallbacks.inc()
        return None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None

    async def _think(self, record: Record) -> Action | None:
        try:
            self._pool = self._pool or Workers(self._workers, in_background=True)
            thought = self._pool.submit(LEVELS["hard"], _sight(record, history=True), Random())
            self._thoughts.append(thought)
            result = asyncio.wrap_future(thought)
            await asyncio.wait([result], timeout=_PATIENCE)
            return None if result.cancel() or result.cancelled() else result.result()
        except Exception as problem:
            log.error("a hard bot failed, so a normal one moves: %s", whereabouts(problem))
            self.close()
            return None


def _sight(record: Record, *, history: bool) -> Sight:
    assert record.game and record.mover
    game, seat = record.game, record.mover.seat
    events = record.history(seat, -1) if history else []
    return Sight(record.deck.cards, seat, view(game, seat), offers(game), events)
