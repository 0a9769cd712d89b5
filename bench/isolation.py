"""How much one address can slow everybody else's moves. docs/performance.md has the method.

python -m bench.isolation
"""

import asyncio
import multiprocessing
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

from bench import subjects
from bench.floods import FLOODS, Target, flood
from bench.games import SEATS, scripts
from bench.load import open_many, paced, percentile, play_to, run
from bench.players import Table, ask, get, open_socket

_FLOODS_BETWEEN_RESTS = 4


class Figures(NamedTuple):
    p50: float
    p99: float
    longest: float
    share: float

    def __str__(self) -> str:
        return "p50 {:4.1f}  p99 {:5.1f}  max {:5.1f} ms {:4.0%} of a core".format(*self)


@click.command()
@click.option("--players", default=10_000)
@click.option("--lobbies", default=1000, help="Public ones, each with its host connected.")
@click.option("--stored", default=0, help="Further lobbies, that nobody is at.")
@click.option("--seconds", default=20.0, help="For each flood.")
@click.option("--against", type=subjects.CHECKOUT, help="Take turns with this other checkout.")
@click.argument("names", nargs=-1, type=click.Choice(list(FLOODS)))
def main(
    players: int,
    lobbies: int,
    stored: int,
    seconds: float,
    against: Path | None,
    names: tuple[str, ...],
) -> None:
    """Run the floods NAMES, or all, one after another, beside many players."""
    scenes: list[str] = []
    for number, name in enumerate(names or FLOODS):
        scenes += [name] if number % _FLOODS_BETWEEN_RESTS else ["none", name]

    async def measure(servers: list[subjects.Subject]) -> None:
        crowds = [await _crowd(each, players, lobbies, stored) for each in servers]
        rows = []
        for name in scenes:
            rows.append(figures := [await play(name, seconds) for play in crowds])
            print(f"{name:<28}", *figures, sep=" | ", flush=True)
        rests = [row for name, row in zip(scenes, rows, strict=True) if name == "none"]
        floods = [row for name, row in zip(scenes, rows, strict=True) if name != "none"]
        _summarise("the median with none", median, rests)
        _summarise("the median flood", median, floods)
        _summarise("the worst of each figure", max, floods)

    with ExitStack() as stack:
        releases = [None, against] if against else [None]
        run(measure([stack.enter_context(subjects.ladri(release=each)) for each in releases]))


async def _crowd(
    ladri: subjects.Subject, players: int, lobbies: int, stored: int
) -> Callable[[str, float], Awaitable[Figures]]:
    """Fill a server. Returns a function that has its crowd play beside a flood, or "none"."""
    games, numbers = scripts("normal"), count()
    await open_many(partial(_lobby, public=False), ladri, stored)
    hosts = await open_many(partial(_lobby, public=True), ladri, lobbies)
    over = await Table.open([max(scripts("random"), key=len)], ladri.url)
    await play_to([over], 999)
    await asyncio.gather(*(socket.close() for socket in over.sockets))
    tables = await open_many(partial(Table.open, games), ladri, players // SEATS)

    async def play(seconds: float) -> Figures:
        used = ladri.cpu_seconds()
        waits = await paced(tables, 4.0, seconds)
        share = (ladri.cpu_seconds() - used) / seconds
        return Figures(percentile(waits, 50), percentile(waits, 99), max(waits) * 1000, share)

    async def play_beside(name: str, seconds: float) -> Figures:
        if name == "none":
            return await play(seconds)
        # Each flood has an address of its own, which has used up none of its limits.
        target = Target(ladri.url, f"203.0.113.{next(numbers)}", games, over.seats[0])
        spawn = multiprocessing.get_context("spawn")
        pest = spawn.Process(target=flood, args=(name, target, seconds, begun := spawn.Event()))
        await asyncio.to_thread(pest.start)
        await asyncio.to_thread(begun.wait, 60)
        figures = await play(seconds)
        await asyncio.to_thread(pest.join)
        assert pest.exitcode == 0
        await _settle(ladri.url, len(tables) * SEATS + len(hosts))
        return figures

    return play_beside


def _summarise(
    name: str, pick: Callable[[tuple[float, ...]], float], rows: list[list[Figures]]
) -> None:
    by_server = zip(*rows, strict=True)
    figures = [Figures(*map(pick, zip(*each, strict=True))) for each in by_server]
    print(f"{name:<28}", *figures, sep=" | ")


async def _settle(url: str, connections: int) -> None:
    """Wait until the last flood's connections have gone, so that floods do not overlap."""
    while f"ladri_connections {connections}.0" not in (await get(url, "/metrics")).decode():
        await asyncio.sleep(0.5)
    await asyncio.sleep(1)


async def _lobby(url: str, public: bool) -> object:
    socket = await open_socket(url)
    await ask(socket, "roster", type="create", name="Host", seats=SEATS, public=public)
    return socket if public else await socket.close()


if __name__ == "__main__":
    main()
