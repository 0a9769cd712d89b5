"""Many seeded games between bots, on several cores."""

import os
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial

from ladri.simulator.report import Report, report
from ladri.simulator.tally import Tally
from server.bots.levels import LEVELS
from server.bots.match import play
from server.bots.normal import choose_honestly
from server.bots.workers import Workers
from server.game.deck import Deck

BOTS = {**LEVELS, "honest": choose_honestly}
MAX_GAMES = 1_000_000
MAX_JOBS = 61  # the most that Windows allows in one pool

_BATCH = 50  # quick games, which together outweigh the cost of handing them to a process


def simulate(
    deck: Deck,
    bots: list[str],
    games: int,
    seed: int,
    jobs: int | None = None,
    on_progress: Callable[[int], None] = lambda played: None,
) -> Report:
    """Each game depends only on the seed and its own number, so `jobs` changes only the time."""
    size = 1 if "hard" in bots else _BATCH
    batches = [range(start, min(start + size, games)) for start in range(0, games, size)]
    jobs, total = min(jobs or _cores(), len(batches)), Tally()
    with closing(_spread(partial(_play_batch, deck, bots, seed), batches, jobs)) as tallies:
        for tally in tallies:
            total.add(tally)
            on_progress(total.rounds.total())
    return report(total, deck.cards, bots, seed)


def _play_batch(deck: Deck, bots: list[str], seed: int, numbers: range) -> Tally:
    tally = Tally()
    for number in numbers:
        order = [(number + place) % len(bots) for place in range(len(bots))]
        players = [BOTS[bots[index]] for index in order]
        tally.watch(play(deck, players, seed * MAX_GAMES + number), order)
    return tally


def _spread(
    work: Callable[[range], Tally], batches: list[range], jobs: int
) -> Generator[Tally, None, None]:
    if jobs == 1:
        yield from map(work, batches)
        return
    pool = Workers(jobs, in_background=False)
    try:
        yield from pool.map(work, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # Linux only
    return len(allowed(0)) if allowed else min(os.cpu_count() or 1, MAX_JOBS)
