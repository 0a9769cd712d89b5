"""Games that go on while faults strike, and the check of what each player saw against the log."""

import asyncio
from random import Random

from client_cli import Connection, ConnectionFailed
from protocol import JSON, MSGPACK, Refused
from server.game.replay import play_back
from server.game.views import events, view
from tests.server.game.positions import random_action
from tests.wire import Clients


class Storm:
    def __init__(self, url, heartbeat, seed=0):
        self.url, self.heartbeat = url, heartbeat
        self.rng = Random(seed)
        self.games = []  # for each, its players: (connection, the states seen, the moves made)
        self.calm = False  # once true, no game begins, and those under way hurry to their end
        self.moves = 0
        self._moved = asyncio.Event()

    async def run(self, faults, tables=3):
        async def strike():
            await faults()
            self.calm = True

        async with asyncio.TaskGroup() as group:
            for table in range(tables):
                group.create_task(self._keep_playing(2 + table % 3, with_bot=table % 3 == 1))
            group.create_task(strike())

    async def progress(self):
        """Wait for some moves, and then a moment more, to land anywhere within the next."""
        goal = self.moves + self.rng.randint(5, 40)
        while self.moves < goal:
            self._moved.clear()
            await self._moved.wait()
        await asyncio.sleep(self.rng.uniform(0, 0.003))

    async def every_table_moves(self):
        """Wait until every player now in a game has seen it move on, or end."""

        def moved_on(states, seen):
            return len(states) > seen + 8 or any(state["result"] for state in states.values())

        for states, seen in [(states, len(states)) for game in self.games for _, states, _ in game]:
            while not moved_on(states, seen):
                self._moved.clear()
                await self._moved.wait()

    async def check(self, server):
        """Returns how many moves the logs hold."""
        clients, total = Clients(), 0
        for players in self.games:
            asker, code = await clients.connect(server), players[0][0].invite.code
            replay = (await asker.ask("get_replay", "replay", table=code))["replay"]
            await asker.close()
            total += len(replay["moves"])
            for connection, states, made in players:
                seat, told = connection.seat, []
                assert list(states) == sorted(states)
                for game in play_back(replay):
                    told += events(game.news, seat)
                    if game.step in states:
                        assert states[game.step]["view"] == view(game, seat)
                assert [event for state in states.values() for event in state["events"]] == told
                logged = enumerate(replay["moves"])
                assert made == {step: m["action"] for step, m in logged if m["seat"] == seat}
        return total

    async def _keep_playing(self, seats, with_bot):
        while not self.calm:
            host = await self._sit(Connection.create, self.url, "Host", seats)
            players = [(host, {}, {})]
            for seat in range(1, seats - with_bot):
                players.append((await self._sit(Connection.join, host.invite, f"P{seat}"), {}, {}))
            # The bot comes last, so that asking twice for it cannot seat two.
            while with_bot and host.roster["phase"] == "lobby":
                await host.send({"type": "add_bot"})
                await asyncio.sleep(0.05)
            self.games.append(players)
            await asyncio.gather(*(self._play(*player) for player in players))

    async def _sit(self, how, *where):
        token, codec = self.rng.randbytes(16).hex(), self.rng.choice([JSON, MSGPACK])
        while True:
            try:
                return await how(*where, token=token, codec=codec, heartbeat=self.heartbeat)
            except (ConnectionFailed, Refused) as problem:
                assert getattr(problem, "code", "unavailable") == "unavailable"
                await asyncio.sleep(0.05)

    async def _play(self, connection, states, made):
        async with connection:
            async for message in connection:
                assert message.get("code") in (None, "unavailable", "already_started"), message
                if message["type"] != "state":
                    continue
                step, offers = message["step"], message["offers"]
                assert step not in states
                states[step] = message
                if message["result"]:
                    return
                if offers:
                    idle = [o for o in offers if self.calm and o["kind"] in ("take", "examine")]
                    made[step] = random_action(self.rng, idle or offers)
                    for _ in range(self.rng.choice([1, 1, 2])):
                        await connection.act(step, made[step])
                    self.moves += 1
                    self._moved.set()
        raise AssertionError("the game did not finish")
