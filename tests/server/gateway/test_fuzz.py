"""Whatever a client sends, in whatever order, it gets a typed error or a proper close."""

import asyncio
import logging
from random import Random
from typing import get_args

import pytest
from websockets.exceptions import ConnectionClosed

from protocol.codec import JSON, MSGPACK
from protocol.errors import ErrorCode
from protocol.parsing import CLIENT_TYPES
from tests.protocol.mutations import mutants
from tests.server.game.positions import random_action
from tests.wire import advance


@pytest.fixture
async def server(start_server, caplog):
    yield await start_server(messages_per_second=10**6)
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.WARNING]


@pytest.mark.parametrize("codec", [JSON, MSGPACK])
async def test_mangled_frames(server, clients, codec):
    bystanders = await clients.game(server)
    client = await clients.connect(server, codec)
    for frame in mutants(codec, seed=1, count=500):
        await client.websocket.send(frame)
        assert (await client.receive())["type"]
    await advance(bystanders, 2)
    codes = {message["code"] for message in client.heard if message["type"] == "error"}
    assert {"bad_message"} < codes <= set(get_args(ErrorCode))


async def test_a_text_frame_that_is_not_utf8_is_closed_with_1007(server, clients):
    client = await clients.connect(server, JSON)
    await client.websocket.send(b"\xff\xfe", text=True)
    assert await client.closed() == 1007


@pytest.mark.parametrize("seed", range(3))
async def test_good_messages_in_any_order_from_many_at_once(server, clients, seed):
    rng, seats = Random(seed), [{"table": "ZZZZZZZZ", "token": "t" * 32}]

    def request(client):
        seat, state = rng.choice(seats[-3:]), client.state or {"step": 0, "offers": []}
        name, table = rng.choice("ABCD"), seat["table"]
        action = random_action(rng, state["offers"]) if state["offers"] else {"kind": "pass"}
        share = {"commitment": seat.get("commitment") or "0" * 64, "value": "1" * 64}
        key = {"key": rng.choice("abcd") * 32}
        maybe = rng.choice([{}, key, key | {"language": "it"}])
        browser = key | {"endpoint": "https://127.0.0.1/"}
        type_ = rng.choice([*CLIENT_TYPES, *["act"] * 8, "leave"])
        return type_, {
            "create": {"name": name, "seats": rng.randint(2, 4), "public": True} | maybe,
            "join": {"table": table, "name": name} | maybe,
            "resume": {"table": table, "token": seat["token"] or "", "after": rng.randint(-2, 9)},
            "act": {"step": state["step"], "action": action},
            "contribute": {"randomness": share},
            "get_position": {"table": table, "step": rng.randint(-1, 9)},
            "chat": {"text": name},
            "rematch": rng.choice([{}, key | {"table": table}]),
            "decline": key | {"table": table},
            "link_keys": key | {"to": rng.choice("abcde") * 32},
            "list_games": key,
            "forget_me": key,
            "subscribe": browser | {"p256dh": "", "auth": ""},
            "unsubscribe": browser,
            **dict.fromkeys(("free_seat", "stand_in"), {"seat": rng.randint(-1, 4)}),  # noqa: RUF024
            **dict.fromkeys(("watch", "peek", "get_replay"), {"table": table}),  # noqa: RUF024
        }.get(type_, {})

    async def babble():
        client, codes = None, set()
        for _ in range(150):
            client = client or await clients.connect(server, rng.choice([JSON, MSGPACK]))
            type_, fields = request(client)
            try:
                await client.send(type_, **fields)
                await client.send("ping", typo=1)
                while (message := await client.receive()).get("field") != "typo":
                    codes.add(message.get("code"))
                    if message["type"] == "joined":
                        seats.append(message)
            except ConnectionClosed as closed:
                assert closed.rcvd.code == 4000
                client = None
        return codes

    codes = set().union(*await asyncio.gather(*(babble() for _ in range(5))))
    assert len(codes) > 8
    assert codes - {None} <= set(get_args(ErrorCode)) - {"bad_message", "table_broken"}
