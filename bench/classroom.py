"""A class of sixty behind one address, beside the same class from sixty addresses.

python -m bench.classroom
"""

import asyncio
import math
import random
import re
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from pathlib import Path

import click

from bench import subjects
from bench.games import SEATS, scripts
from bench.load import paced, percentile, play_to, run
from bench.players import Table, ask, expect, get, open_socket, random_act, send

PUPILS = 60

_SECONDS_A_MOVE = 0.5
_BROWSER_CONNECTIONS = 6

Addresses = list[str]  # one for each pupil
Work = Callable[[str, str], Awaitable[object]]  # given the server's URL and a pupil's address


@click.command()
@click.option("--seconds", default=10.0, help="For each scene in which people play.")
@click.option("--bystanders", is_flag=True, help="Keep a table at play from another address.")
@subjects.release_option
def main(seconds: float, bystanders: bool, release: Path | None) -> None:
    """Each scene is played from one address, and then from sixty."""

    async def measure() -> None:
        with subjects.ladri(release=release) as ladri:
            over = await Table.open([max(scripts("normal"), key=len)], ladri.url)
            await play_to([over], 999)
            await _load_page(ladri.url, "192.0.2.1")
            tables = [await Table.open(scripts("normal"), ladri.url)] if bystanders else []
            playing = asyncio.create_task(paced(tables, _SECONDS_A_MOVE, math.inf))
            replay = partial(_step_through, over.seats[0]["table"], over.step)
            scenes = {
                "a cold load of the page": _cold_loads,
                "a move, while 30 load the page": partial(_play_beside, _load_page, seconds),
                "a move, while 30 step through a replay": partial(_play_beside, replay, seconds),
                "a move against three hard bots": partial(_against_bots, seconds),
            }
            for number, (name, scene) in enumerate(scenes.items()):
                one = [f"203.0.113.{number}"] * PUPILS
                sixty = [f"10.0.{number}.{pupil}" for pupil in range(PUPILS)]
                waits = []
                for addresses in (one, sixty):
                    await asyncio.sleep(2)  # The last scene's addresses stop counting as players.
                    waits.append(await scene(ladri.url, addresses))
                for percent in (50, 95):
                    shared, apart = (percentile(each, percent) for each in waits)
                    figures = f"{shared:.1f} ms from one address, {apart:.1f} from sixty"
                    print(f"{name}, p{percent}: {figures}: {shared / apart:.2f} times", flush=True)
            playing.cancel()

    run(measure())


async def _cold_loads(url: str, addresses: Addresses) -> list[float]:
    return await asyncio.gather(*(_load_page(url, address) for address in addresses))


async def _load_page(url: str, address: str) -> float:
    """What a browser fetches with an empty cache. Returns how long that took."""
    began, connections = time.perf_counter(), asyncio.Semaphore(_BROWSER_CONNECTIONS)

    async def fetch(path: str) -> None:
        async with connections:
            assert (await get(url, f"/{path}", address, gzip=True)).startswith(b"HTTP/1.1 200")

    links = re.findall(r'(?:href|src)="([^"]+)"', (await get(url, "/", address)).decode())
    await asyncio.gather(*map(fetch, links))
    static = next(link for link in links if link.endswith("main.js")).removesuffix("main.js")
    await asyncio.gather(fetch(f"{static}words/en.json"), fetch(f"{static}vendor/limelight.woff2"))
    return time.perf_counter() - began


async def _step_through(table: str, steps: int, url: str, address: str) -> None:
    async with await open_socket(url, address=address) as socket:
        for step in count(random.randrange(steps)):
            await ask(socket, "position", type="get_position", table=table, step=step % steps)
            await asyncio.sleep(0.1)


async def _play_beside(work: Work, seconds: float, url: str, addresses: Addresses) -> list[float]:
    """Sixty play at tables of four, while thirty more do some work over and over."""

    async def repeat(address: str) -> None:
        while True:
            await work(url, address)

    games = scripts("normal")
    tables = [await Table.open(games, url, address=each) for each in addresses[::SEATS]]
    async with asyncio.TaskGroup() as group:
        neighbours = [group.create_task(repeat(address)) for address in addresses[1::2]]
        waits = await paced(tables, _SECONDS_A_MOVE, seconds)
        for task in neighbours:
            task.cancel()
    await asyncio.gather(*(socket.close() for table in tables for socket in table.sockets))
    return waits


async def _against_bots(seconds: float, url: str, addresses: Addresses) -> list[float]:
    waits, end = [], time.perf_counter() + seconds

    async def play(address: str) -> None:
        await asyncio.sleep(random.random())
        async with await open_socket(url, address=address) as socket:
            await ask(socket, "joined", type="create", name="Pupil", seats=SEATS)
            for _ in range(SEATS - 1):
                await send(socket, {"type": "add_bot", "level": "hard"})
            state = await expect(socket, "state")
            while time.perf_counter() < end and not state["result"]:
                if mine := state["offers"]:
                    await send(socket, random_act(state))
                began, state = time.perf_counter(), await expect(socket, "state")
                if mine:
                    waits.append(time.perf_counter() - began)

    await asyncio.gather(*map(play, addresses))
    return waits


if __name__ == "__main__":
    main()
