"""Two real nodes, whose database goes on answering reads while it takes no writes."""

import asyncio
from contextlib import AsyncExitStack

import asyncpg
import pytest

from client_cli import Connection
from protocol import make_action
from tests.processes import ServerProcess

TABLES, CLOCK = 20, 4
STALL = 11  # longer than the other node would wait, if it were not told


async def first_state(connection):
    async for message in connection:
        if message["type"] == "state":
            return message
    raise AssertionError("the game did not begin")


async def move_after(seconds, connection, state):
    """Returns the events of step 1."""
    await asyncio.sleep(seconds)
    await connection.act(0, make_action(state["offers"][0]))
    return (await first_state(connection))["events"]


@pytest.mark.slow  # PostgreSQL's timeouts cannot be injected
async def test_no_move_made_in_time_is_replaced_by_a_bots_during_a_stall(postgres):
    db = postgres.new_database()
    async with AsyncExitStack() as stack:
        # Dealt alike, the tables have their movers on one node: the other meets no failure itself.
        nodes = [stack.enter_context(ServerProcess(db, "--seed", 1)) for _ in range(2)]
        admin = await asyncpg.connect(db)
        stack.push_async_callback(admin.close)

        async def deal(one, other):
            anna = await Connection.create(one.url, "Anna", 2, clock_seconds=CLOCK)
            bruno = await Connection.join(f"{other.url}/t/{anna.invite.code}", "Bruno")
            players = [await stack.enter_async_context(each) for each in (anna, bruno)]
            states = [await first_state(player) for player in players]
            return next(pair for pair in zip(players, states, strict=True) if pair[1]["offers"])

        movers = await asyncio.gather(*(deal(*nodes) for _ in range(TABLES)))
        await admin.execute("BEGIN; LOCK ladri.entries IN EXCLUSIVE MODE")
        moving = asyncio.gather(
            *(move_after(n / TABLES * CLOCK * 0.6, *mover) for n, mover in enumerate(movers))
        )
        await asyncio.sleep(STALL)
        await admin.execute("COMMIT")
        first_events = [events[0]["kind"] for events in await moving]
        assert first_events.count("timed_out") == 0
