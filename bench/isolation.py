"""How much one address can slow everybody else's moves. docs/performance.md has the method.

python -m bench.isolation
"""

import asyncio
import multiprocessing
from functools import partial
from pathlib import Path

import click

from bench import subjects
from bench.floods import FLOODS, Target, flood
from bench.games import SEATS, scripts
from bench.load import open_many, paced, percentile, play_to, run
from bench.players import Table, ask, get, open_socket


@click.command()
@click.option("--players", default=10_000)
@click.option("--lobbies", default=1000, help="Public ones, each with its host connected.")
@click.option("--stored", default=0, help="Further lobbies, that nobody is at.")
@click.option("--seconds", default=20.0, help="For each flood.")
@click.option("--exempt", is_flag=True, help="Flood from loopback, which has no budget.")
@subjects.release_option
@click.argument("names", nargs=-1, type=click.Choice(list(FLOODS)))
def main(
    players: int,
    lobbies: int,
    stored: int,
    seconds: float,
    exempt: bool,
    release: Path | None,
    names: tuple[str, ...],
) -> None:
    """Run the floods NAMES, or all, one after another, beside many players."""
    games, longest = scripts("normal"), max(scripts("random"), key=len)
    spawn = multiprocessing.get_context("spawn")

    async def measure() -> None:
        with subjects.ladri(release=release) as ladri:
            await open_many(partial(_lobby, public=False), ladri, stored)
            hosts = await open_many(partial(_lobby, public=True), ladri, lobbies)
            over = await Table.open([longest], ladri.url)
            await play_to([over], 999)
            await asyncio.gather(*(socket.close() for socket in over.sockets))
            tables = await open_many(partial(Table.open, games), ladri, players // SEATS)
            print(f"{len(tables)} tables at play, and {len(hosts)} public lobbies")
            results = {}
            for number, name in enumerate(["none", *(names or FLOODS)]):
                # Each from an address of its own, which has used up none of its limits.
                address = None if exempt else f"203.0.113.{number}"
                target, begun = Target(ladri.url, address, games, over.seats[0]), spawn.Event()
                pest = spawn.Process(target=flood, args=(name, target, seconds, begun))
                if number:
                    await asyncio.to_thread(pest.start)
                    await asyncio.to_thread(begun.wait, 60)
                used = ladri.cpu_seconds()
                waits = await paced(tables, 4.0, seconds)
                share = (ladri.cpu_seconds() - used) / seconds
                results[name] = percentile(waits, 99)
                print(
                    f"{name:<28} p50 {percentile(waits, 50):5.1f}  p99 {results[name]:5.1f}"
                    f"  max {max(waits) * 1000:5.1f} ms  {share:4.0%} of a core",
                    flush=True,
                )
                if number:
                    await asyncio.to_thread(pest.join)
                    assert pest.exitcode == 0
                    await _settle(ladri.url, len(tables) * SEATS + len(hosts))
            worst = max(results, key=results.__getitem__)
            ratio = results[worst] / results["none"]
            print(f"worst: {worst}, p99 {results[worst]:.1f} ms, {ratio:.1f} times that with none")

    run(measure())


async def _settle(url: str, connections: int) -> None:
    """Wait until the last flood's connections have gone, so that floods do not overlap."""
    while f"ladri_connections {connections}.0" not in (await get(url, "/metrics")).decode():
        await asyncio.sleep(0.5)
    await asyncio.sleep(2)


async def _lobby(url: str, public: bool) -> object:
    socket = await open_socket(url)
    await ask(socket, "roster", type="create", name="Host", seats=SEATS, public=public)
    return socket if public else await socket.close()


if __name__ == "__main__":
    main()
