"""What a player's list of games and the sweep for due clocks cost, as the database grows.

    python -m bench.my_games [--postgres]

Each player has 10 games, and 10 clocks are due, however many games are stored. The two databases
are asked in turn, so that a busy machine slows both alike.
"""

import argparse
import asyncio
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from server.store.base import Player
from server.store.factory import open_store
from tests.programs import Postgres
from tests.server.store.databases import fill

SIZES = (1000, 100_000)
ROUNDS = 500


def games(store, size, round_):
    id_ = f"P{round_ * 7919 % (size // 5)}"
    return store.players.games(Player(id_, (id_,)))


def due(store, size, round_):
    return store.due(120)


async def compare(dbs):
    stores = [await open_store(db) for db in dbs]
    for db, size in zip(dbs, SIZES, strict=True):
        await fill(db, size)
    for name, call in [("a player's games", games), ("due clocks", due)]:
        times = {size: [] for size in SIZES}
        for round_ in range(ROUNDS):
            for store, size in zip(stores, SIZES, strict=True):
                began = time.perf_counter()
                found = await call(store, size, round_)
                times[size].append(time.perf_counter() - began)
                assert len(found) == 10
        few, many = (median(times[size]) * 1000 for size in SIZES)
        print(
            f"{name}: {few:.2f} ms with {SIZES[0]:,} games, {many:.2f} ms with {SIZES[1]:,}: "
            f"{many / few:.2f} times"
        )
    for store in stores:
        await store.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
    with ExitStack() as stack:
        if parser.parse_args().postgres:
            postgres = stack.enter_context(Postgres())
            dbs = [postgres.new_database() for _ in SIZES]
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            dbs = [Path(folder, f"{size}.sqlite") for size in SIZES]
        asyncio.run(compare(dbs))


if __name__ == "__main__":
    main()
