"""A simulation, spread over several cores: this process is one job, and starts the others."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator
from contextlib import suppress
from math import ceil
from multiprocessing.connection import Connection
from threading import Thread

from ladri.simulator.counts import Counts
from ladri.simulator.games import SimulationFailed, loaded, play_deal
from ladri.simulator.plan import Plan

_DEALS_FOR_A_JOB = 4  # fewer are not worth the start of a process


def play(plan: Plan, jobs: int | None = None) -> Generator[list[Counts], None, None]:
    """The counts of each deal, by deck. Close the generator to end every process.

    The deals come in order, so the failure that is reported is the first, whatever `jobs` is.
    """
    deals = plan.deals()
    others: list[_Job] = []
    with loaded(plan) as strategies:
        # Use one job if a strategy keeps records, since its copies would overwrite each other's.
        jobs = jobs or (1 if any(strategy.keeps_records for strategy in strategies) else _cores())
        jobs = min(jobs, ceil(len(deals) / _DEALS_FOR_A_JOB))
        try:
            others.extend(_Job(plan, deals[first::jobs]) for first in range(1, jobs))
            for index, deal in enumerate(deals):
                job = index % jobs
                yield others[job - 1].next_deal() if job else play_deal(plan, strategies, deal)
        except BaseException:
            for other in others:
                other.process.terminate()
            raise
        finally:
            for other in others:
                other.process.join()


class _Job:
    """A process that plays some deals. It leaves Ctrl-C to its parent, and never outlives it."""

    def __init__(self, plan: Plan, deals: list[range]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, plan, deals))
        # The child inherits an ignored SIGINT, so Ctrl-C gives no traceback while it starts.
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, usual)
        theirs.close()

    def next_deal(self) -> list[Counts]:
        try:
            sent: list[Counts] | SimulationFailed = self._pipe.recv()
        except EOFError:
            raise SimulationFailed("a worker process was killed; try fewer --jobs", None) from None
        if isinstance(sent, SimulationFailed):
            raise sent
        return sent


def _work(pipe: Connection, plan: Plan, deals: list[range]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass this on from the parent
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the strategies are closed
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(ConnectionError):  # the parent has gone
        try:
            with loaded(plan) as strategies:
                for deal in deals:
                    pipe.send(play_deal(plan, strategies, deal))
        except SimulationFailed as problem:
            pipe.send(problem)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # Linux only
    return len(allowed(0)) if allowed else os.cpu_count() or 1
