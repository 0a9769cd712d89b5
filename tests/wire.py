"""A bare client for the server's tests. It checks every frame against the protocol's types."""

import asyncio

from pydantic import ConfigDict, TypeAdapter
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from protocol.actions import make_action
from protocol.codec import JSON, MSGPACK
from protocol.server_messages import ServerMessage
from tests.server.game.positions import random_action

PATIENCE = 20

_EXACTLY = TypeAdapter(ServerMessage, config=ConfigDict(strict=True, extra="forbid"))


def idle_action(state):
    """Get a cube and a safe, and then examine in vain for ever."""
    offers, me = {offer["kind"]: offer for offer in state["offers"]}, state["seat"]
    player = state["view"]["players"][me]
    if "train" in offers and not player["abilities"]["red"]:
        return make_action(offers["train"], {"colour": "red"})
    if "upgrade" in offers and not any(safe["level"] for safe in player["safes"]):
        return make_action(offers["upgrade"], {"colour": "green"})
    return make_action(offers.get("examine") or state["offers"][0])


class Client:
    def __init__(self, websocket, codec):
        self.websocket, self.codec = websocket, codec
        self.heard = []
        self.joined = self.roster = self.state = None

    @property
    def table(self):
        return self.joined["table"]

    @property
    def token(self):
        return self.joined["token"]

    async def send(self, type_, **fields):
        frame = self.codec.encode({"type": type_, **fields})
        await self.websocket.send(frame, text=self.codec.text)

    async def receive(self):
        async with asyncio.timeout(PATIENCE):
            message = self.codec.decode(await self.websocket.recv())
        _EXACTLY.validate_python(message)
        self.heard.append(message)
        if message["type"] in ("joined", "roster", "state"):
            setattr(self, message["type"], message)
        return message

    async def expect(self, type_, where=lambda message: True):
        """The next such message. An error that comes first fails the test."""
        while (message := await self.receive())["type"] != type_ or not where(message):
            assert message["type"] != "error", message
        return message

    async def ask(self, type_, answer, **fields):
        await self.send(type_, **fields)
        return await self.expect(answer)

    async def refused(self, type_, **fields):
        """The code of the error that this message gets."""
        return (await self.ask(type_, "error", **fields))["code"]

    async def drain(self):
        """All that the server sent before it read a ping that is sent now."""
        before = len(self.heard)
        await self.ask("ping", "pong")
        return self.heard[before:-1]

    async def reach(self, step):
        while not self.state or self.state["step"] < step:
            await self.expect("state")
        return self.state

    async def see(self, seat, **facts):
        """Wait for a roster in which these things are true of a seat."""

        def fits(roster):
            return any(p["seat"] == seat and facts.items() <= p.items() for p in roster["players"])

        if not self.roster or not fits(self.roster):
            await self.expect("roster", fits)

    async def closed(self):
        """The close code that comes next; 1006 if the link is just cut."""
        try:
            while True:
                await self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code if closed.rcvd else 1006

    async def close(self):
        await self.websocket.close()

    def first_move(self):
        return {"step": self.state["step"], "action": make_action(self.state["offers"][0])}

    async def play(self, rng=None):
        """Play to the end: at random, or else as quietly as it can, which ends the game soon."""
        state = await self.reach(0)
        while not state["result"]:
            if offers := state["offers"]:
                action = random_action(rng, offers) if rng else idle_action(state)
                await self.send("act", step=state["step"], action=action)
            state = await self.expect("state")
        return state["result"]


class Clients:
    """Opens clients, and cuts those that are left when the test ends."""

    def __init__(self):
        self._opened = []

    async def connect(self, server, codec=MSGPACK, **options):
        options = {"subprotocols": [codec.subprotocol], "max_queue": None, **options}
        websocket = await connect(server.url, proxy=None, ping_interval=None, **options)
        self._opened.append(websocket)
        return Client(websocket, codec)

    async def enter(self, server, type_, codec=MSGPACK, **fields):
        client = await self.connect(server, codec)
        await client.ask(type_, "joined", **fields)
        await client.expect("roster")
        return client

    async def create(self, server, seats=2, **fields):
        return await self.enter(server, "create", name="Anna", seats=seats, **fields)

    async def join(self, server, host, name="Bruno", **fields):
        return await self.enter(server, "join", table=host.table, name=name, **fields)

    async def resume(self, server, old, **fields):
        return await self.enter(server, "resume", table=old.table, token=old.token, **fields)

    async def watch(self, server, host, **fields):
        return await self.enter(server, "watch", table=host.table, **fields)

    async def game(self, *servers, seats=2, **fields):
        """A game at step 0, with both codecs. Returns the players by seat."""
        players = [await self.create(servers[0], seats, **fields)]
        for seat in range(1, seats):
            server, codec = servers[seat % len(servers)], (MSGPACK, JSON)[seat % 2]
            players.append(await self.join(server, players[0], f"Player {seat}", codec=codec))
        for player in players:
            await player.reach(0)
        return players

    def cut(self):
        for websocket in self._opened:
            websocket.transport.abort()


async def keyed_game(server, clients, *keys, **fields):
    """A game at step 0, with a seat for each key. Returns the players by seat."""
    first = {"name": "Player 0", "seats": len(keys), "key": keys[0]}
    players = [await clients.enter(server, "create", **first, **fields)]
    for seat, key in enumerate(keys[1:], 1):
        players.append(await clients.join(server, players[0], f"Player {seat}", key=key))
    for player in players:
        await player.reach(0)
    return players


async def my_games(server, clients, key):
    return await (await clients.connect(server)).ask("list_games", "games", key=key)


def in_turn(players):
    """The players, with the one who must decide first."""
    return sorted(players, key=lambda player: not player.state["offers"])


async def advance(players, steps=1):
    for _ in range(steps):
        move = in_turn(players)[0].first_move()
        await in_turn(players)[0].send("act", **move)
        for player in players:
            await player.reach(move["step"] + 1)


async def finish(players, rng=None):
    results = await asyncio.gather(*(player.play(rng) for player in players))
    assert all(result == results[0] for result in results)
    return results[0]


async def nothing_happens(client):
    """A request that takes the table's lock comes after whatever a timer has begun."""
    before = client.state and client.state["step"], client.roster
    await client.ask("peek", "table_info", table=client.table)
    await client.drain()
    return before == (client.state and client.state["step"], client.roster)


def story(client):
    return [event for message in client.heard for event in message.get("events", [])]


async def until(condition):
    """For what no message announces."""
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.002)
