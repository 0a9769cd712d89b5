"""People sitting down at tables, of a real server or of an impostor."""

from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve

from client_cli import Connection, Invite
from client_cli.seats import SavedSeat, TableSetup, new_token
from protocol import MSGPACK
from protocol.server_messages import Limits
from tests.client_cli.people import RINGS, Person, seed_where_first_is

HELLO = {
    "type": "hello",
    "version": "9.0.0",
    "features": ["list_games"],
    "limits": dict.fromkeys(Limits.__annotations__, 60_000),
    "deck": "standard",
}


@pytest.fixture
def short_games(monkeypatch):
    """Dawn comes after three rounds."""
    monkeypatch.setattr("server.game.turns.LAST_ROUND", 3)


@asynccontextmanager
async def hosting(server, seats, bots=(), **settings):
    person = Person()
    seat = SavedSeat("", "Anna", new_token(), TableSetup(seats, list(bots), **settings))
    async with person.doing(person.client.play(seat, Invite.parse(server.url))):
        await person.until("At the table")
        person.seat, person.invite = seat, Invite.parse(seat.invite)
        yield person


@asynccontextmanager
async def joining(invite, name="Bruno", insist=True):
    person = Person()
    async with person.doing(person.client.join(Invite.parse(invite), name, insist)):
        yield person


@pytest.fixture
def device(tmp_path, monkeypatch):
    """Call it with a name, and the clients that start from then on have that device's files."""

    def use(name):
        for variable in ("HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            monkeypatch.setenv(variable, str(tmp_path / name))

    return use


@pytest.fixture
async def duel(start_server):
    """Anna, at the keyboard, is to play. Bruno is a bare connection."""
    server = await start_server(deck=RINGS, seed=seed_where_first_is(0), stand_in_after=0)
    async with (
        hosting(server, 2) as anna,
        await Connection.join(anna.invite, "Bruno", language="en") as bruno,
    ):
        await anna.until("Your move")
        yield anna, bruno


@asynccontextmanager
async def impostor(messages, heard=lambda message: None):
    """A server that is not ours. It answers anything with these messages."""

    async def answer(websocket):
        await websocket.send(MSGPACK.encode(HELLO))
        async for frame in websocket:
            heard(MSGPACK.decode(frame))
            for message in messages:
                await websocket.send(MSGPACK.encode(message))

    async with serve(answer, "127.0.0.1", 0, subprotocols=[MSGPACK.subprotocol]) as listening:
        yield Invite(f"ws://127.0.0.1:{listening.sockets[0].getsockname()[1]}", "ABCD2345")
