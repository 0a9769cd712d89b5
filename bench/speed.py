"""The server's benchmarks. docs/performance.md has their method and figures.

python -m bench.speed cpu
"""

import asyncio
import gc
import random
import time
from collections.abc import Awaitable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import click
import trustme

from bench import subjects
from bench.games import SEATS, scripts
from bench.load import open_many, paced, percentile, play_to, run
from bench.players import TLS, FloorTable, Table
from bench.subjects import Subject
from protocol.client_messages import BotLevel
from protocol.codec import JSON

Tables = Sequence[Table] | Sequence[FloorTable]


@click.group()
def main() -> None:
    """The benchmarks."""


@main.command()
@click.option("--runs", default=60, help="Turns for each. Many short ones cancel drift.")
@click.option("--seconds", default=0.5)
@click.option("--tables", default=50)
@click.option("--db", help="A postgresql:// URL to use instead of SQLite.")
@click.option("--unpinned", is_flag=True, help="Do not keep server and players on one core.")
@click.option("--level", type=click.Choice(["normal", "random"]), default="normal")
def cpu(
    runs: int, seconds: float, tables: int, level: BotLevel, db: str | None, unpinned: bool
) -> None:
    """Server CPU per move, flat out, against the floor."""
    games = scripts(level)

    async def measure() -> None:
        with subjects.floor() as floor, subjects.ladri(db=db) as ladri:
            bare = await open_many(FloorTable.open, floor, tables)
            real = await open_many(partial(Table.open, games), ladri, tables)
            await _stagger(real)
            costs = [
                (await _cost(floor, bare, seconds), await _cost(ladri, real, seconds))
                for _ in range(runs)
            ]
        _report("floor, µs a move", [low for low, _ in costs])
        _report("ladri, µs a move", [ours for _, ours in costs])
        _report("ratio", [ours / low for low, ours in costs])
        size = sum(table.bytes for table in real) / sum(table.moves for table in real) / SEATS
        print(f"bytes in a state: {size:.0f}")

    with nullcontext() if unpinned else subjects.one_core():
        run(measure())


@main.command()
@click.argument("release", type=subjects.CHECKOUT)
@click.option("--runs", default=40)
@click.option("--seconds", default=0.25)
@click.option("--tables", default=50)
def against(release: Path, runs: int, seconds: float, tables: int) -> None:
    """As `cpu`, beside the checkout RELEASE of another release, in the same games."""
    opener = partial(Table.open, scripts("normal"))
    ways = {
        "msgpack": opener,
        "JSON": partial(opener, codec=JSON),
        "msgpack with words": partial(opener, language="en"),
        "JSON with words": partial(opener, codec=JSON, language="en"),
    }

    async def measure() -> None:
        with subjects.ladri() as ours, subjects.ladri(release=release) as other:
            loads = {way: (ours, await open_many(ways[way], ours, tables)) for way in ways}
            for way in ("msgpack", "JSON"):
                loads[f"the other, {way}"] = other, await open_many(ways[way], other, tables)
            await _stagger([table for _, each in loads.values() for table in each])
            turns = [
                {way: await _cost(*load, seconds) for way, load in loads.items()}
                for _ in range(runs)
            ]
        for way in loads:
            _report(f"{way}, µs a move", [turn[way] for turn in turns])
        for way in ways:
            beside = f"the other, {way.split()[0]}"
            _report(f"{way}, against the other", [turn[way] / turn[beside] for turn in turns])

    with subjects.one_core():
        run(measure())


@main.command()
@click.option("--players", default=4000)
@click.option("--round", "round_", default=22, help="The round that counts as mid-game.")
def tls(players: int, round_: int) -> None:
    """Memory for a player with TLS, and without."""
    games, authority = scripts("normal"), trustme.CA()
    authority.configure_trust(TLS)

    async def measure() -> None:
        with authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.tempfile() as pem:
            for name, flags in ("without TLS", ()), ("with TLS", ("--cert", pem)):
                with subjects.ladri(*flags) as ladri:
                    before = ladri.resident_kib()
                    tables = await open_many(partial(Table.open, games), ladri, players // SEATS)
                    await play_to(tables, round_)
                    print(f"{name}, KiB a player: {(ladri.resident_kib() - before) / players:.1f}")

    run(measure())


@main.command()
@click.option("--runs", default=3)
@click.option("--seconds", default=5.0)
@click.option("--tables", default=50)
def scaling(runs: int, seconds: float, tables: int) -> None:
    """CPU per move at ten times the tables, and in round 90 against round 5."""
    games = [script for script in scripts("random") if script[-1].round == 100]

    async def measure() -> None:
        with subjects.ladri() as small, subjects.ladri() as large:
            few = await open_many(partial(Table.open, games), small, tables)
            many = await open_many(partial(Table.open, games), large, tables * 10)
            await _stagger([*few, *many])
            ratios = [
                await _cost(large, many, seconds) / await _cost(small, few, seconds)
                for _ in range(runs)
            ]
        _report("ten times the tables, ratio", ratios)
        with subjects.ladri() as ladri:
            late = await open_many(partial(Table.open, games), ladri, tables * runs * 4)
            await play_to(late, 85)
            ratios = []
            for first in range(runs):
                old = late[first::runs]
                young = await open_many(partial(Table.open, games), ladri, len(old))
                ratios.append(await _cost_to(ladri, old, 95) / await _cost_to(ladri, young, 11))
        _report("rounds 85-94 against rounds 1-10, ratio", ratios)

    with subjects.one_core():
        run(measure())


@main.command()
@click.option("--players", default=10_000)
@click.option("--seconds", default=60.0)
@click.option("--round", "round_", default=22, help="The round that counts as mid-game.")
@click.option("--keys/--no-keys", default=True, help="Whether each player has a key.")
@subjects.release_option
def crowd(players: int, seconds: float, round_: int, keys: bool, release: Path | None) -> None:
    """Memory and latency with many players mid-game; as they reconnect; and after a kill."""
    opener = partial(Table.open, scripts("normal"), keys=keys)

    async def measure() -> None:
        with subjects.floor() as floor:
            before = floor.resident_kib()
            bare = await open_many(FloorTable.open, floor, players // SEATS)
            print(f"floor, KiB a player: {(floor.resident_kib() - before) / players:.1f}")
        await asyncio.gather(*(s.wait_closed() for table in bare for s in table.sockets))
        with subjects.ladri(release=release) as ladri:
            before = ladri.resident_kib()
            tables = await open_many(opener, ladri, players // SEATS)
            await play_to(tables, round_)
            gc.collect()
            cpu_before = ladri.cpu_seconds()
            waits = await paced(tables, 4.0, seconds)
            print(f"ladri, KiB a player: {(ladri.resident_kib() - before) / players:.1f}")
            print(f"share of a core: {(ladri.cpu_seconds() - cpu_before) / seconds:.0%}")
            _report_latency(waits)

            waits = await paced(tables, 4.0, seconds, reconnect_to=ladri.url)
            print(f"with turnover, KiB a player: {(ladri.resident_kib() - before) / players:.1f}")
            _report_latency(waits)

            ladri.restart()
            await asyncio.gather(*(s.wait_closed() for table in tables for s in table.sockets))
            began = time.perf_counter()
            await asyncio.gather(*(table.resume(ladri.url) for table in tables))
            took, cpu_used = time.perf_counter() - began, ladri.cpu_seconds()
            print(f"all resumed in {took:.1f} s, with {cpu_used:.1f} s of the server's CPU")

    run(measure())


@main.command()
@click.option("--spectators", default=200)
def gallery(spectators: int) -> None:
    """One game with many spectators."""
    games = scripts("normal")

    async def measure() -> None:
        with subjects.ladri() as ladri:
            table = await Table.open(games, ladri.url)
            for _ in range(spectators):
                await table.add_spectator(ladri.url)
            before, waits = ladri.cpu_seconds(), []
            while not table.over:
                await table.move()
                waits.append(table.latency)
            print(f"µs a move: {(ladri.cpu_seconds() - before) / table.moves * 1e6:.0f}")
            _report_latency(waits)

    run(measure())


@main.command()
@click.option("--db", required=True, help="A postgresql:// URL.")
@click.option("--tables", default=250)
@click.option("--seconds", default=20.0)
def nodes(db: str, tables: int, seconds: float) -> None:
    """Tables split over two nodes; then one is killed, and its players resume on the other."""
    games = scripts("normal")

    async def measure() -> None:
        with subjects.ladri(db=db) as one, subjects.ladri(db=db) as two:
            split = await open_many(lambda url: Table.open(games, url, two.url), one, tables)
            _report_latency(await paced(split, 4.0, seconds))
            began = time.perf_counter()
            two.kill()
            await asyncio.gather(*(table.resume(one.url, range(1, SEATS, 2)) for table in split))
            print(f"{tables * 2} players resumed in {time.perf_counter() - began:.1f} s")

    run(measure())


async def _stagger(tables: Sequence[Table]) -> None:
    """Play each table to a random step, so that all stages of a game are measured at once."""

    async def play(table: Table) -> None:
        for _ in range(random.randrange(table.length)):
            await table.move()

    await asyncio.gather(*map(play, tables))


async def _cost(subject: Subject, tables: Tables, seconds: float) -> float:
    end = time.perf_counter() + seconds

    async def play(table: Table | FloorTable) -> None:
        while time.perf_counter() < end:
            await table.move()

    return await _per_move(subject, tables, asyncio.gather(*map(play, tables)))


async def _cost_to(subject: Subject, tables: Sequence[Table], round_: int) -> float:
    return await _per_move(subject, tables, play_to(tables, round_))


async def _per_move(subject: Subject, tables: Tables, work: Awaitable[object]) -> float:
    moves, used = sum(table.moves for table in tables), subject.cpu_seconds()
    await work
    return (subject.cpu_seconds() - used) / (sum(table.moves for table in tables) - moves) * 1e6


def _report(name: str, values: list[float]) -> None:
    low, _, high = quantiles(values, method="inclusive") if len(values) > 1 else values * 3
    print(f"{name}: {median(values):.4g} (middle half {low:.4g} to {high:.4g})")


def _report_latency(waits: list[float]) -> None:
    print(
        f"act to last view over {len(waits)} moves, ms: "
        f"p50 {percentile(waits, 50):.1f}, p99 {percentile(waits, 99):.1f}, "
        f"max {max(waits) * 1000:.1f}"
    )


if __name__ == "__main__":
    main()
