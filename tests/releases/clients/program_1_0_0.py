"""A program written against 1.0.0, with every name that it exported. Never change it.

python program_1_0_0.py SERVER plays a game and its rematch, and prints every message as JSON.
"""

import asyncio
import json
import sys
from random import Random

from client_cli import Connection, ConnectionFailed, Invite, LinkChange
from protocol import (
    JSON,
    MSGPACK,
    Action,
    Card,
    Catalogue,
    ClientMessage,
    Colour,
    Event,
    Offer,
    Refused,
    Replay,
    Result,
    ServerMessage,
    State,
    View,
    all_actions,
    make_action,
)

TYPES = (Card, Catalogue, ClientMessage, Colour, Event, LinkChange, Replay, ServerMessage, View)
LIKED = ["use", "draw", "stash", "upgrade", "rob", "sell", "take"]


def choose(state: State, rng: Random) -> Action:
    offers: list[Offer] = state["offers"]
    offer = ([offer for kind in LIKED for offer in offers if offer["kind"] == kind] or offers)[0]
    action = make_action(offer, {field: rng.choice(vs) for field, vs in offer["options"].items()})
    assert action in all_actions(offers)
    return action


async def until(table: Connection, type_: str) -> ServerMessage:
    async for message in table:
        print(json.dumps(message))
        if message["type"] == type_:
            return message
    raise ConnectionFailed("lost", f"no {type_} came")


async def play(table: Connection) -> Result:
    rng = Random(table.seat)
    while not (state := await until(table, "state"))["result"]:
        if state["offers"]:
            await table.act(state["step"], choose(state, rng))
    return state["result"]


async def main(server: str) -> None:
    anna = await Connection.create(server, "Anna", 3, public=True, clock_seconds=600, codec=JSON)
    invite = Invite.parse(anna.invite.link)
    try:
        await Connection.join(invite, "anna")
    except Refused as refused:
        assert refused.code == refused.error["code"] == "name_taken"
    await anna.send({"type": "list_tables"})
    await until(anna, "tables")
    await anna.send({"type": "chat", "text": "Ciao"})
    await anna.send({"type": "add_bot", "level": "normal"})
    first = await Connection.join(str(invite), "Bruno", token="b" * 32, codec=MSGPACK)
    await first.close()
    bruno = await Connection.resume(invite, first.token, after=None, ssl=None, heartbeat=30.0)
    async with anna, bruno, await Connection.watch(invite) as watcher:
        results = await asyncio.gather(play(anna), play(bruno), play(watcher))
        assert results == results[:1] * 3
        await anna.send({"type": "get_replay", "table": invite.code})
        await until(anna, "replay")
        await anna.send({"type": "rematch"})
        codes = [(await until(table, "rematch"))["table"] for table in (anna, bruno)]
    again = [await Connection.join(invite.at(codes[0]), name) for name in ("Bruno", "Anna")]
    for table in again:
        await until(table, "state")
        await table.send({"type": "leave"})
        await until(table, "left")
        await table.close()


asyncio.run(main(sys.argv[1]))
