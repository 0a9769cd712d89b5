"""The worst that one address can do within the default limits, as a process of its own.

bench/isolation.py starts it, against a server on loopback that it has started itself.
"""

import asyncio
import os
import re
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from multiprocessing.synchronize import Event
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from bench.games import SEATS, Script
from bench.load import run
from bench.players import Table, ask, get, open_socket, send
from protocol.codec import MSGPACK
from protocol.parsing import CLIENT_TYPES, MAX_FRAME, MAX_VALUES
from protocol.specification import documents
from server.game import deck_file

SOCKETS, PER_SECOND = 250, 48

Message = dict[str, Any]


@dataclass
class Target:
    url: str
    address: str
    games: list[Script]
    finished: Message  # the `joined` of a seat in a long game that is over


Flood = Callable[[Target, int], Awaitable[None]]


def flood(name: str, target: Target, seconds: float, begun: Event) -> None:
    async def keep_going(number: int) -> None:
        while True:
            with suppress(OSError, WebSocketException, AssertionError):  # cut off, or refused
                await FLOODS[name](target, number)
            await asyncio.sleep(1 / PER_SECOND)

    async def main() -> None:
        begun.set()
        await asyncio.wait(
            [asyncio.create_task(keep_going(n)) for n in range(SOCKETS)], timeout=seconds
        )
        os._exit(0)

    # Run only when a core is idle, since a real flood comes from a machine of its own.
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    run(main())


async def _drain(socket: ClientConnection) -> None:
    with suppress(WebSocketException):
        async for _ in socket:
            pass


async def _repeat(socket: ClientConnection, *messages: Message, rate: float = PER_SECOND) -> None:
    """A whole burst at once, and then at the steady rate, never waiting for an answer."""
    async with asyncio.TaskGroup() as group:
        group.create_task(_drain(socket))
        with suppress(WebSocketException):
            for sent, frame in enumerate(cycle(map(MSGPACK.encode, messages))):
                await socket.send(frame)
                if sent > rate * 3:
                    await asyncio.sleep(1 / rate)


def _saying(*messages: Message, first: Message | None = None) -> Flood:
    """A flood that repeats these messages. An empty `table` becomes the finished game's code."""

    async def say(target: Target, number: int) -> None:
        socket = await open_socket(target.url, MSGPACK, target.address)
        if first:
            await send(socket, first)
        code = {"table": target.finished["table"]}
        await _repeat(socket, *(each | code if "table" in each else each for each in messages))

    return say


async def _resume(target: Target, number: int, then: Message | None = None) -> None:
    socket = await open_socket(target.url, MSGPACK, target.address)
    seat = {field: target.finished[field] for field in ("table", "token")}
    await ask(socket, "state", type="resume", **seat)
    await (_repeat(socket, then) if then else _drain(socket))


async def _join(target: Target, number: int) -> None:
    socket = await open_socket(target.url, MSGPACK, target.address)
    code = (await ask(socket, "joined", **_CREATE))["table"]
    await _repeat(socket, _LEAVE, {"type": "join", "table": code, "name": "P"})


async def _play(target: Target, number: int) -> None:
    if number >= SOCKETS // SEATS:
        await asyncio.Future()
    table = await Table.open(target.games, target.url, address=target.address)
    while True:
        await table.move()


async def _both(target: Target, number: int) -> None:
    """It spends both of an address's budgets: that for moves, and that for all else."""
    if number < SOCKETS // SEATS // 2:
        await _play(target, number)
    elif number >= SOCKETS // 2:
        await FLOODS["get_position"](target, number)
    else:
        await asyncio.Future()


async def _link_keys(target: Target, number: int) -> None:
    socket = await open_socket(target.url, MSGPACK, target.address)
    links = ({"type": "link_keys", "key": secrets.token_hex(), "to": _KEY} for _ in range(100))
    await _repeat(socket, *links)


async def _watched(target: Target, number: int, chat: bool) -> None:
    """One table with all the other sockets as its spectators."""
    if number:
        await asyncio.Future()
    table = await Table.open(target.games, target.url, address=target.address)
    await asyncio.gather(
        *(table.add_spectator(target.url, target.address) for _ in range(SOCKETS - SEATS))
    )
    line = {"type": "chat", "text": "🗝" * 400}
    if chat:
        talk = [_repeat(socket, line) for socket in table.sockets]
        await asyncio.gather(*talk, *map(_drain, table.spectators))
    while not table.over:
        await table.move()
    await asyncio.Future()


async def _hard_bots(target: Target, number: int) -> None:
    """A game that its maker has left counts against no quota, and plays on while it is watched."""
    socket = await open_socket(target.url, MSGPACK, target.address)
    code = (await ask(socket, "joined", **_CREATE))["table"]
    for message in [{"type": "add_bot", "level": "hard"}] * 3 + [_LEAVE]:
        await send(socket, message)
    await send(socket, {"type": "watch", "table": code})
    await _drain(socket)


async def _tiny_frames(target: Target, number: int) -> None:
    socket = await open_socket(target.url, MSGPACK, target.address)
    socket.transport.write(b"\x02\x80\0\0\0\0" + b"\x00\x80\0\0\0\0" * 50_000)  # empty fragments
    await _drain(socket)


async def _get(path: str, target: Target, number: int) -> None:
    await get(target.url, path, target.address)


async def _get_script(target: Target, number: int) -> None:
    """The largest of the page's files, uncompressed."""
    (path,) = re.findall(r'src="([^"]+)"', (await get(target.url, "/", target.address)).decode())
    while True:
        await get(target.url, f"/{path}", target.address)


async def _reconnect(target: Target, number: int) -> None:
    (await open_socket(target.url, MSGPACK, target.address)).transport.abort()


def _wrong_cubes(count: int) -> Message:
    return {"type": "act", "step": 0, "action": {"kind": "rekey", "cubes": [0] * count}}


_CREATE = {"type": "create", "name": "P", "seats": SEATS, "public": True}
_LEAVE = {"type": "leave"}
_SHARE = {"commitment": "0" * 64, "value": "1" * 64}
_DECK = deck_file.as_text(deck_file.built_in("classic"))
_KEY = "k" * 32
_BROWSER = {"key": _KEY, "endpoint": "https://127.0.0.1/"}  # no push service, so it is refused
_PATHS = (
    "/",
    "/healthz",
    "/metrics",
    "/nothing",
    "/rules",
    f"/schema/{max(documents(), key=lambda name: len(documents()[name]))}",
)

FLOODS: dict[str, Flood] = {
    "ping": _saying({"type": "ping"}),
    "list_tables": _saying({"type": "list_tables"}),
    "peek": _saying({"type": "peek", "table": ""}),
    "get_replay": _saying({"type": "get_replay", "table": ""}),
    "get_position": _saying({"type": "get_position", "table": "", "step": 300}),
    "watch": _saying({"type": "watch", "table": ""}, _LEAVE),
    "watch, with words": _saying({"type": "watch", "table": "", "language": "it"}, _LEAVE),
    "resume": _resume,
    "rematch": partial(_resume, then={"type": "rematch"}),
    "create": _saying(_CREATE, _LEAVE),
    "create, with a deck": _saying(_CREATE | {"deck_text": _DECK}, _LEAVE),
    "join": _join,
    "list_games": _saying({"type": "list_games", "key": _KEY}, first=_CREATE | {"key": _KEY}),
    "decline": _saying({"type": "decline", "table": "", "key": _KEY}),
    "link_keys": _link_keys,
    "forget_me": _saying(_CREATE | {"key": _KEY}, _LEAVE, {"type": "forget_me", "key": _KEY}),
    "subscribe": _saying({"type": "subscribe", "p256dh": "", "auth": ""} | _BROWSER),
    "unsubscribe": _saying({"type": "unsubscribe"} | _BROWSER, first=_CREATE | {"key": _KEY}),
    "resign": _saying(_CREATE | {"seats": 2}, {"type": "add_bot"}, {"type": "resign"}, _LEAVE),
    "end_game": _saying(_CREATE | {"seats": 2}, {"type": "add_bot"}, {"type": "end_game"}, _LEAVE),
    "leave": _saying(_LEAVE),
    "add_bot": _saying({"type": "add_bot"}, first=_CREATE),
    "free_seat": _saying({"type": "add_bot"}, {"type": "free_seat", "seat": 1}, first=_CREATE),
    "contribute": _saying({"type": "contribute", "randomness": _SHARE}, first=_CREATE),
    "start": _saying({"type": "add_bot"}, {"type": "start"}, _LEAVE, _CREATE, first=_CREATE),
    "stand_in": _saying({"type": "add_bot"}, {"type": "stand_in", "seat": 1}, first=_CREATE),
    "chat": partial(_watched, chat=True),
    "act": _play,
    "act and get_position": _both,
    "act, with spectators": partial(_watched, chat=False),
    "act, refused": _saying({"type": "act", "step": 0, "action": {"kind": "pass"}}, first=_CREATE),
    "hard bots": _hard_bots,
    "malformed": _saying(_wrong_cubes(MAX_VALUES - 10)),
    "malformed, long": _saying(_wrong_cubes(MAX_FRAME - 100)),
    "empty fragments": _tiny_frames,
    "reconnect": _reconnect,
    **{f"GET {path}": partial(_get, path) for path in _PATHS},
    "GET the script": _get_script,
}
assert FLOODS.keys() >= set(CLIENT_TYPES), "every message needs a flood"
