"""Record what this release stores, for later ones to open: python -m tests.releases.make

Run it once for each release that changes a stored format. Never rewrite an earlier folder.
Add `browser.json` by hand: see tests/web/test_stored.py.
"""

import asyncio
import json
import os
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from random import Random
from unittest.mock import patch

from client_cli.invite import Invite
from client_cli.players import player_at
from client_cli.replay_file import fetch_replay, write_replay
from client_cli.seats import OwnServer, Progress, SavedSeat, TableSetup
from server.game.deck_file import built_in_file
from server.gateway.server import running
from server.gateway.settings import Settings
from tests.clock import FakeClock
from tests.programs import Postgres
from tests.releases.test_databases import KEPT
from tests.wire import Clients, advance, finish, in_turn, keyed_game, my_games


async def fill(db):
    """Tables with every kind of entry. Returns what each seat is sent when it resumes."""
    clock, clients = FakeClock(), Clients()
    settings = Settings(db=db, host="127.0.0.1", port=0, stand_in_after=0, bot_delay=1000)
    async with running(settings, clock) as server:
        lobby = await clients.create(server, 4, public=True)
        share = {"commitment": lobby.joined["commitment"], "value": "ab" * 32}
        await lobby.ask("contribute", "roster", randomness=share)
        await clients.join(server, lobby, "Barred", program=True)
        await lobby.ask("chat", "chat", text="Buonasera, ladri è qui")
        await lobby.send("add_bot", level="hard")
        await lobby.send("free_seat", seat=1)
        await lobby.drain()

        timed = [await clients.create(server, 3, clock_seconds=5, stand_ins=False)]
        timed.append(await clients.join(server, timed[0], "Niccolò"))
        await timed[0].ask("start", "state")
        clock.advance(5)
        await asyncio.gather(*(player.reach(1) for player in timed))
        await advance(timed, 7)

        thinned = await clients.game(server, seats=3)
        await advance(thinned, 5)
        mover, *others = in_turn(thinned)
        for voter in others:
            await voter.ask("stand_in", "roster", seat=mover.state["seat"])
        await asyncio.gather(*(player.reach(6) for player in thinned))
        await thinned[2].ask("leave", "left")
        await thinned[1].close()
        await thinned[0].see(1, connected=False)
        await thinned[0].send("stand_in", seat=1)
        await thinned[0].see(1, stand_in=True)

        over = await clients.game(server, seats=3)
        await finish(over, Random(1))
        code = (await over[0].ask("rematch", "rematch"))["table"]
        again = await clients.enter(server, "join", table=code, name="Anna")
        await over[2].ask("leave", "left")
        await again.expect("roster", lambda roster: len(roster["held"]) == 1)

        keyed = await fill_with_players(server, clients)
        seats = []
        for player in (lobby, *timed, *thinned[:2], *keyed, again, over[0]):
            back = await clients.resume(server, player)
            await back.drain()
            kept = [m for m in back.heard if m["type"] in KEPT]
            names = [sitter["name"] for sitter in back.roster["players"]]
            seats.append({"names": names, "messages": kept})
            if key := keyed.get(player):
                seats[-1] |= {"key": key, "games": await my_games(server, clients, key)}
        return seats


async def fill_with_players(server, clients):
    """A slow series under house rules, with every entry that keys brought. Returns their keys."""
    keys = [letter * 32 for letter in "abcd"]
    first = await keyed_game(server, clients, *keys, deck="quick", clock_seconds=86_400)
    await advance(first, 6)
    await first[0].ask("chat", "chat", text="A domani")
    await first[3].ask("resign", "state")
    for agree in (True, False, True):
        await first[0].send("end_game", agree=agree)
    await first[0].drain()
    for player in first[1:3]:
        await player.ask("end_game", "roster")
    code = (await first[0].ask("rematch", "rematch"))["table"]
    await first[2].ask("decline", "done", table=code, key=keys[2])
    await first[3].ask("forget_me", "done", key=keys[3])
    await first[0].ask("link_keys", "done", key="e" * 32, to=keys[0])
    second = [await clients.enter(server, "join", table=code, name=k[0], key=k) for k in keys[:2]]
    await second[0].send("start")
    for player in second:
        await player.reach(0)
    await advance(second, 3)
    token = await server.handlers.new_token(code, 1)
    relinked = await clients.enter(server, "resume", table=code, token=token, key="f" * 32)
    return {first[0]: "e" * 32, second[0]: keys[0], relinked: "f" * 32}


async def save_replay(db, code, path):
    async with running(Settings(db=db, host="127.0.0.1", port=0)) as server:
        write_replay(await fetch_replay(Invite(server.url, code)), path)


def saved_files():
    """A saved seat and a saved player, with every field that they can have."""
    own = OwnServer(shared=True, port=7171, tunnel=True, public_url="wss://example.org/")
    seat = SavedSeat("ws://example.org:7171/t/ABCD2345", "Niccolò", "t" * 43, own_server=own)
    seat.new_table = TableSetup(3, ["hard"], public=True, clock_seconds=60, stand_ins=False)
    seat.ca, seat.commitment, seat.randomness, seat.step = "ca.pem", "ab" * 32, "cd" * 32, 7
    seat.progress, seat.muted = Progress(["Anna"], "playing", 4, "Anna"), ["Anna"]
    own.told, seat.new_table.deck, seat.new_table.deck_text = ["Anna"], "quick", "[rules]"
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, XDG_STATE_HOME=home):
        seat.save()
        with player_at(Invite.parse(seat.invite)).changing() as player:
            player.password, player.ca, player.muted = "apriti sesamo", "ca.pem", ["0123abcd"]
        return {"seat.json": seat.path.read_bytes(), "player.json": player.path.read_bytes()}


def write(path, seats):
    path.write_text(json.dumps(seats, separators=(",", ":")) + "\n")


def main():
    folder = Path(__file__).parent / version("ladri")
    assert not (folder / "server.sqlite").exists(), "this release has its fixtures already"
    folder.mkdir(exist_ok=True)
    (folder / "deck.toml").write_bytes(built_in_file("quick"))
    for name, saved in saved_files().items():
        (folder / name).write_bytes(saved)
    with tempfile.TemporaryDirectory() as scratch:
        seats = asyncio.run(fill(f"{scratch}/db"))
        write(folder / "sqlite.json", seats)
        finished = next(seat for seat in seats if "key" in seat)["messages"][0]["table"]
        asyncio.run(save_replay(f"{scratch}/db", finished, folder / "replay.json"))
        with closing(sqlite3.connect(f"{scratch}/db")) as db:
            db.execute("VACUUM INTO ?", [str(folder / "server.sqlite")])
    with Postgres() as postgres:
        url = postgres.new_database()
        write(folder / "postgres.json", asyncio.run(fill(url)))
        (folder / "postgres.sql").write_text(postgres.dump(url))


if __name__ == "__main__":
    main()
