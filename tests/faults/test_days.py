"""A game over simulated days, with nobody connected between turns, while its nodes are killed."""

import asyncio
from itertools import count

import pytest

from tests.faults.timed_node import TimedNode
from tests.wire import PATIENCE, idle_action

KEYS = "a" * 32, "b" * 32
HOUR, DAY = 3600, 86_400
CLOCK = 3 * DAY


class Days:
    """The nodes, on one clock. Each visit of a player goes to the next node that is up."""

    def __init__(self, nodes, clients):
        self.nodes, self.notices = nodes, []
        self._clients, self._time, self._visits = clients, 0, count()

    async def start(self):
        await asyncio.gather(*(node.start(self._time) for node in self.nodes if not node.url))

    async def kill(self):
        await asyncio.gather(*(node.kill() for node in self.nodes))

    async def wait(self, seconds):
        self._time += seconds
        for sent in await asyncio.gather(*(n.advance(seconds) for n in self.nodes if n.url)):
            self.notices += sent

    async def visit(self):
        running = [node for node in self.nodes if node.url]
        return await self._clients.connect(running[next(self._visits) % len(running)])

    async def ask(self, *request, **fields):
        client = await self.visit()
        answer = await client.ask(*request, **fields)
        await client.close()
        return answer

    async def game(self, key=KEYS[0]):
        (row,) = (await self.ask("list_games", "games", key=key))["games"]
        return row

    async def time_left(self):
        return (await self.game())["clock_ms"] / 1000

    async def move(self, left):
        """The player whose turn it is comes, finds this much time left, decides, and goes."""
        game, client = await self.game(), await self.visit()
        await client.ask("resume", "joined", table=game["table"], key=KEYS[game["to_act"]])
        state = await client.reach(0)
        assert game["clock_ms"] == state["clock_ms"] == left * 1000
        await client.send("act", step=state["step"], action=idle_action(state))
        await client.reach(state["step"] + 1)
        await client.close()


@pytest.fixture(params=["sqlite", "two nodes on postgres"])
async def days(request, tmp_path, clients):
    if request.param == "sqlite":
        nodes = [TimedNode(tmp_path / "ladri.sqlite")]
    else:
        db = request.getfixturevalue("postgres").new_database()
        nodes = [TimedNode(db), TimedNode(db)]
    await (started := Days(nodes, clients)).start()
    yield started
    await started.kill()


@pytest.mark.slow
async def test_a_game_over_days_ends_with_the_right_clocks_and_results(days):
    made = {"name": "Anna", "seats": 2, "clock_seconds": CLOCK}
    table = (await days.ask("create", "joined", key=KEYS[0], **made))["table"]
    await days.wait(2 * DAY)
    await days.ask("join", "joined", table=table, name="Bruno", key=KEYS[1])
    await days.wait(DAY)
    await days.move(left=2 * DAY)

    # A kill neither stops the clock nor fills it up.
    await days.wait(DAY)
    await days.kill()
    await days.wait(HOUR)
    await days.start()
    await days.move(left=2 * DAY - HOUR)

    # Every node sweeps at the same moment, and the clock warns once and falls due once.
    await days.wait(CLOCK - HOUR)
    await days.wait(HOUR - 60)
    assert (await days.time_left(), days.notices.count("clock")) == (60, 1)
    await days.wait(60)
    await days.move(left=CLOCK)

    # The clock falls due on a node that has not been there since the last move.
    await days.wait(DAY)
    await days.nodes[0].kill()
    if len(days.nodes) == 1:
        await days.start()
    await days.wait(2 * DAY)
    await days.move(left=CLOCK)

    # After an outage that outlasts the clock, there is still an hour.
    await days.kill()
    await days.wait(2 * CLOCK)
    await days.start()
    await days.wait(HOUR - 60)
    await days.move(left=60)

    while not (await days.game())["result"]:
        await days.wait(9 * HOUR)
        await days.move(left=CLOCK - 9 * HOUR)
    await days.kill()
    await days.start()
    replay = (await days.ask("get_replay", "replay", table=table))["replay"]
    assert [step for step, move in enumerate(replay["moves"]) if move["timed_out"]] == [2, 4]

    await days.wait(100 * DAY)
    async with asyncio.timeout(PATIENCE):
        while (await days.game())["replay"]:
            await asyncio.sleep(0.05)
    for seat, key in enumerate(KEYS):
        listed = await days.ask("list_games", "games", key=key)
        ((game,), (rival,)) = listed["games"], listed["rivals"]
        assert (game["result"], game["clock_ms"]) == (replay["result"], None)
        winners = replay["result"]["winners"]
        record = 1, winners == [seat], winners == [1 - seat]
        assert (rival["games"], rival["won"], rival["lost"]) == record
