"""The floor: bare `websockets`, answering each frame with four ready-made frames of 800 bytes.

It has no rules, decoding or storage. The path of a connection names its table.
"""

import asyncio
import os
from collections import defaultdict
from contextlib import suppress

import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

FRAME = os.urandom(800)

tables: defaultdict[str, list[ServerConnection]] = defaultdict(list)


async def converse(player: ServerConnection) -> None:
    assert player.request
    table = tables[player.request.path]
    table.append(player)
    with suppress(ConnectionClosed):
        await player.send(FRAME)
        async for _ in player:
            for each in table:  # Write to each in turn, as a server must when views differ.
                broadcast([each], FRAME)


async def main() -> None:
    async with serve(converse, "127.0.0.1", 0, compression=None, backlog=4096) as server:
        print(f"Listening on ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await asyncio.Future()


if __name__ == "__main__":
    uvloop.run(main())
