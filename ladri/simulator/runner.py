"""A simulation, spread over several cores."""

import os
import signal
import sys
from collections.abc import Callable, Generator
from contextlib import closing
from math import ceil
from multiprocessing.connection import Connection

from ladri.processes.worker import Worker
from ladri.simulator.counts import Counts
from ladri.simulator.games import SimulationFailed, play_deals
from ladri.simulator.plan import Plan
from ladri.simulator.report import Report, report

_DEALS_FOR_A_JOB = 4  # fewer are not worth the start of a process


def simulate(
    plan: Plan, jobs: int | None = None, on_progress: Callable[[int], None] = lambda played: None
) -> Report:
    """Each game depends only on the seed and its own number, so `jobs` changes only the time."""
    deals, total = plan.deals(), Counts()
    jobs = min(jobs or _cores(), ceil(len(deals) / _DEALS_FOR_A_JOB))
    with closing(play_deals(plan, deals) if jobs == 1 else _spread(plan, deals, jobs)) as played:
        for counts in played:
            total.add(counts)
            on_progress(total.rounds.total())
    return report(total, plan)


def _spread(plan: Plan, deals: list[range], jobs: int) -> Generator[Counts, None, None]:
    workers: list[Worker] = []
    try:
        workers.extend(Worker(_job, plan, deals[first::jobs]) for first in range(jobs))
        # In the order of the deals, so that the failure reported is always the first.
        for index in range(len(deals) + jobs):
            if isinstance(sent := workers[index % jobs].pipe.recv(), SimulationFailed):
                raise sent
            if sent:
                yield sent
    except EOFError:
        raise SimulationFailed("a worker process was killed; try fewer --jobs", None) from None
    finally:
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            worker.process.join()


def _job(pipe: Connection, plan: Plan, deals: list[range]) -> None:
    """Sends the counts of each deal, then None or a failure."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the entrants are closed
    failure = None
    try:
        with closing(play_deals(plan, deals)) as played:
            for counts in played:
                pipe.send(counts)
    except SimulationFailed as problem:
        failure = problem
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    pipe.send(failure)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # Linux only
    return len(allowed(0)) if allowed else os.cpu_count() or 1
