"""Three real nodes behind the nginx of docs/cluster.md, while nodes and the database fail."""

import asyncio
import signal
from contextlib import ExitStack

import pytest

from tests.faults.storm import Storm
from tests.processes import ServerProcess
from tests.programs import documented, free_port, nginx


@pytest.mark.slow
async def test_whole_games_while_nodes_are_killed_and_frozen_and_postgres_restarts(
    tmp_path, postgres
):
    db, port = postgres.new_database(), free_port()
    with ExitStack() as stack:
        nodes = [ServerProcess(db, "--trusted-proxy") for _ in range(3)]
        await asyncio.gather(*(asyncio.to_thread(stack.enter_context, node) for node in nodes))
        changes = {f":{7171 + n}": f":{node.port}" for n, node in enumerate(nodes)}
        changes["listen 80"] = f"listen 127.0.0.1:{port}"
        stack.enter_context(nginx(tmp_path, port, documented("cluster.md", "nginx", changes)))
        storm = Storm(f"ws://127.0.0.1:{port}", heartbeat=1.5)

        async def faults():
            await storm.progress()
            nodes[0].kill()
            await storm.every_table_moves()
            await asyncio.to_thread(nodes[0].start)

            nodes[1].process.send_signal(signal.SIGSTOP)
            await storm.every_table_moves()
            nodes[1].process.send_signal(signal.SIGCONT)
            await storm.progress()

            await asyncio.to_thread(postgres.crash)
            await asyncio.to_thread(postgres.start)
            await storm.every_table_moves()

            assert await asyncio.to_thread(nodes[2].stop) == 0
            await asyncio.to_thread(nodes[2].start)
            await storm.progress()

        await storm.run(faults)
        assert await storm.check(nodes[1]) > 100
        assert not any(word in node.log for node in nodes for word in ("broken", "fault", "Trace"))
