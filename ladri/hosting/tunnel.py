"""A quick tunnel of cloudflared: a public https address that leads to a port on this machine."""

import asyncio
import re
import shutil
import sys
from asyncio.subprocess import PIPE, STDOUT
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from ladri.processes import watchdog

# cloudflared prints the tunnel's address alone in a box. The other URLs that come before it, its
# terms of use and the API that it asks, are within sentences.
_ADDRESS = re.compile(r"\|\s+(https://[\w.-]+)\s+\|")
_CONNECTED = re.compile(r"\bregistered\b", re.IGNORECASE)
_INFORMATION = re.compile(r"\S+ (INF|DBG) ")

ADDRESS_TIMEOUT, CONNECT_TIMEOUT = 30.0, 10.0


class TunnelError(Exception):
    """The message is cloudflared's last complaint."""

    def __init__(self, reason: Literal["missing", "failed", "silent"], message: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class Tunnel:
    def __init__(self, output: asyncio.StreamReader) -> None:
        self.url = ""
        self.connected = False  # until it is, the address leads nowhere
        self.complaint = "-"
        self._output = output

    async def ended(self) -> None:
        """Must be awaited throughout, since cloudflared would block on output that is not read."""
        while await self._read():
            pass

    async def open(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(ADDRESS_TIMEOUT) as timeout:
                while not (self.url and self.connected):
                    known = self.url
                    if not await self._read():
                        raise TunnelError("failed", self.complaint)
                    if self.url != known:
                        timeout.reschedule(asyncio.get_running_loop().time() + CONNECT_TIMEOUT)
        if not self.url:
            raise TunnelError("silent", self.complaint)

    async def _read(self) -> bool:
        """Take in one line. False once the program has ended."""
        data = await self._output.readline()
        line = data.decode(errors="replace").strip()
        if found := _ADDRESS.search(line):
            self.url = self.url or found[1]
        elif line and not _INFORMATION.match(line):
            self.complaint = line[:300]
        elif _CONNECTED.search(line):
            self.connected = True
        return bool(data)


def find_cloudflared() -> str:
    if (program := shutil.which("cloudflared")) is None:
        raise TunnelError("missing")
    return program


@asynccontextmanager
async def quick_tunnel(program: str, port: int) -> AsyncIterator[Tunnel]:
    """For the length of the block. Raises TunnelError."""
    with TemporaryDirectory() as folder:
        # Or else it would read the user's own configuration, whose rules send every guest a 404.
        config = Path(folder, "config.yml")
        config.write_text("no-autoupdate: true\n")
        command = [program, "tunnel", "--config", str(config), "--url", f"http://127.0.0.1:{port}"]
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", watchdog.__file__, *command),
            stdin=PIPE,
            stdout=PIPE,
            stderr=STDOUT,
            start_new_session=True,  # Ctrl-C is for us: we may go on serving our guests
        )
        assert process.stdin and process.stdout
        try:
            tunnel = Tunnel(process.stdout)
            await tunnel.open()
            yield tunnel
        finally:
            process.stdin.close()
            await process.wait()
