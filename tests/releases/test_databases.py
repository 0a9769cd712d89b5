"""Every database that a release has made opens, whole, and its games go on."""

import json
import shutil
from pathlib import Path

import asyncpg
import pytest

from tests.wire import finish, my_games

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/server.sqlite"))
KEPT = ("joined", "state", "rematch", "chat_history")
NEW_KEY = "n" * 32


def holds(new, old):
    """Later releases may add fields, and nothing else."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
async def test_each_seat_finds_what_it_left(
    release, kind, request, tmp_path, start_timed, clients, clock
):
    if kind == "sqlite":
        db = shutil.copy(release / "server.sqlite", tmp_path)
    else:
        db = request.getfixturevalue("postgres").new_database()
        admin = await asyncpg.connect(db)
        await admin.execute((release / "postgres.sql").read_text())
        await admin.close()
    clock.advance(5)  # as when the messages were recorded
    server, players = await start_timed(db=db), []
    for seat in json.loads((release / f"{kind}.json").read_text()):
        joined = seat["messages"][0]
        player = await clients.enter(server, "resume", table=joined["table"], token=joined["token"])
        await player.drain()
        heard = [message for message in player.heard if message["type"] in KEPT]
        assert holds(heard, seat["messages"])
        assert [sitter["name"] for sitter in player.roster["players"]] == seat["names"]
        players.append(player)
        if "games" in seat:
            assert holds(await my_games(server, clients, seat["key"]), seat["games"])
    assert await finish(players[1:3])
    assert await clients.create(server)
    # A seat from before there were keys can join a player, and be played again.
    await clients.resume(server, players[-1], key=NEW_KEY)
    (game,) = (await my_games(server, clients, NEW_KEY))["games"]
    assert game["result"]["scores"] == players[-1].state["result"]["scores"]
    assert game["deck"] in ("standard", "classic")
    assert await players[0].ask("rematch", "rematch", table=game["table"], key=NEW_KEY)
