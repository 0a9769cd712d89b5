"""Real frames, from a real server, to hold the documents against."""

import json
from contextlib import AsyncExitStack
from random import Random

from websockets.asyncio.client import connect

from protocol.actions import make_action


class Socket:
    """A bare JSON client that keeps every frame, both ways."""

    def __init__(self, websocket, frames):
        self.websocket = websocket
        self.frames = frames

    async def send(self, message):
        self.frames.append(("client", message))
        await self.websocket.send(json.dumps(message))

    async def receive(self, type_=None):
        while True:
            message = json.loads(await self.websocket.recv())
            self.frames.append(("server", message))
            if type_ in (None, message["type"]):
                return message
            assert message["type"] != "error", message

    async def ask(self, answer, **message):
        await self.send(message)
        return await self.receive(answer)


class Recording(AsyncExitStack):
    def __init__(self, url):
        super().__init__()
        self.url = url
        self.frames = []

    async def socket(self):
        websocket = await self.enter_async_context(connect(self.url, proxy=None))
        return Socket(websocket, self.frames)


async def whole_game(url, seed):
    """The frames of a game for two with a spectator, in which every message type is sent."""
    rng, key = Random(seed), "k" * 32
    async with Recording(url) as recording:
        anna, bruno, watcher = [await recording.socket() for _ in range(3)]
        joined = await anna.ask("joined", type="create", name="Anna", seats=4, public=True, key=key)
        table = joined["table"]
        await anna.ask("pong", type="ping", id=1)
        share = {"commitment": joined["commitment"] or "0" * 64, "value": "a" * 64}
        await anna.ask(None, type="contribute", randomness=share)
        await bruno.ask("tables", type="list_tables")
        await bruno.ask("table_info", type="peek", table=table)
        await bruno.ask(
            "joined", type="join", table=table, name="Bruno", token="b" * 32, language="it"
        )
        await watcher.ask("joined", type="watch", table=table)
        await bruno.ask("error", type="stand_in", seat=0)
        await bruno.ask("chat", type="chat", text="Buonasera")
        await anna.send({"type": "add_bot", "level": "random"})
        await anna.send({"type": "free_seat", "seat": 2})
        await anna.send({"type": "start"})
        sockets = [anna, bruno, watcher]
        while not (states := [await each.receive("state") for each in sockets])[0]["result"]:
            mover = states[0]["view"]["to_act"]
            offer = rng.choice(states[mover]["offers"])
            action = make_action(offer, {k: rng.choice(v) for k, v in offer["options"].items()})
            await sockets[mover].send({"type": "act", "step": states[0]["step"], "action": action})
        await watcher.ask("replay", type="get_replay", table=table)
        await watcher.ask("position", type="get_position", table=table, step=5)
        await bruno.ask("error", type="resign")
        await bruno.ask("error", type="end_game")
        await bruno.ask("games", type="list_games", key=key, language="en")
        await bruno.ask("done", type="link_keys", key="l" * 32, to=key)
        await bruno.ask("error", type="decline", table=table, key=key)
        await bruno.ask("error", type="subscribe", key=key, endpoint="", p256dh="", auth="")
        await bruno.ask("done", type="unsubscribe", key=key, endpoint="")
        await bruno.ask("done", type="forget_me", key="m" * 32)
        await watcher.ask("left", type="leave")
        await anna.ask("rematch", type="rematch")
        await watcher.ask("state", type="resume", table=table, token="b" * 32, after=3)
        await watcher.receive("chat_history")
        return recording.frames
