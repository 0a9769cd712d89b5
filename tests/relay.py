"""A TCP relay that misbehaves on demand, to stand between a client and a server.

async with Relay(server.port) as relay:
    connection = await Connection.join(f"{relay.url}/t/{code}", "Anna")
    relay.cut()
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field


@dataclass(eq=False)
class _Wire:
    writers: list
    dead: set = field(default_factory=set)  # the directions in which nothing arrives


class Relay:
    """Faults strike the links that are open at that moment. Later links work, unless `down`."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.down = False  # while true, each new link is closed at once
        self.accepted = 0
        self.swallowed = asyncio.Event()  # set once a frozen link has lost some bytes
        self._wires = set()
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *exception):
        self.down = True
        self._server.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    def cut(self):
        """Close the links at both ends, with no WebSocket close frame."""
        for wire in self._wires:
            for writer in wire.writers:
                writer.transport.abort()

    def freeze(self, *, to_server=True, to_client=True):
        """Go silent: bytes vanish, and neither end learns that the other has closed."""
        self.swallowed.clear()
        for wire in self._wires:
            wire.dead |= {"to_server"} if to_server else set()
            wire.dead |= {"to_client"} if to_client else set()

    async def _carry(self, client_reader, client_writer):
        self.accepted += 1
        wire = _Wire([client_writer])
        self._wires.add(wire)
        self._tasks.add(asyncio.current_task())
        try:
            if not self.down:
                reader, writer = await asyncio.open_connection("127.0.0.1", self.target_port)
                wire.writers.append(writer)
                await asyncio.gather(
                    self._copy(wire, "to_server", client_reader, writer),
                    self._copy(wire, "to_client", reader, client_writer),
                )
        except OSError:
            pass  # the server is down, which the client learns from the closing below
        finally:
            self._wires.discard(wire)
            self._tasks.discard(asyncio.current_task())
            for writer in wire.writers:
                writer.close()

    async def _copy(self, wire, direction, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if direction in wire.dead:
                    self.swallowed.set()
                elif not writer.is_closing():
                    writer.write(data)
                    await writer.drain()
        if direction not in wire.dead:
            writer.close()
