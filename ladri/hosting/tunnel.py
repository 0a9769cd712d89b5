"""A quick tunnel of cloudflared: a public https address that leads to a port on this machine."""

import asyncio
import re
import shutil
from asyncio.subprocess import PIPE, STDOUT
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from ladri.processes.watchdog import watched

# cloudflared prints the tunnel's address alone on a line of a box. It prints other URLs too, but
# those are inside sentences.
_ADDRESS = re.compile(r"\|\s+(https://[\w.-]+)\s+\|")
_CONNECTED = re.compile(r"\bregistered\b", re.IGNORECASE)
_INFORMATION = re.compile(r"\S+ (INF|DBG) ")

OPEN_TIMEOUT = 40.0
# Cloudflare publishes the tunnel's name up to about 4 s after it has connected. Whoever looks it up
# sooner is told for the next 30 minutes that it does not exist, and so is everyone who shares their
# resolver. That is why we only wait, and never test the name ourselves.
DNS_DELAY = 6.0

Failure = Literal["missing", "failed", "silent", "unconfirmed"]


class TunnelError(Exception):
    """The message is cloudflared's last complaint."""

    def __init__(self, reason: Failure, message: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class Tunnel:
    def __init__(self, output: asyncio.StreamReader) -> None:
        self.url = ""
        self.connected = False
        self.complaint = "-"
        self._output = output

    async def ended(self) -> None:
        """Read until cloudflared exits. Always await this, or it would block on a full pipe."""
        while await self._read():
            pass

    async def open(self) -> None:
        """Wait until its address should work."""
        try:
            async with asyncio.timeout(OPEN_TIMEOUT):
                while not (self.url and self.connected):
                    if not await self._read():
                        raise TunnelError("failed", self.complaint)
        except TimeoutError:
            raise TunnelError("unconfirmed" if self.url else "silent", self.complaint) from None
        with suppress(TimeoutError):
            await asyncio.wait_for(self.ended(), DNS_DELAY)
            raise TunnelError("failed", self.complaint)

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
    """Keep a tunnel open for the length of the block. Raises TunnelError."""
    with TemporaryDirectory() as folder:
        # Without this it reads the user's own configuration, whose rules may send guests a 404.
        config = Path(folder, "config.yml")
        config.write_text("no-autoupdate: true\n")
        command = [program, "tunnel", "--config", str(config), "--url", f"http://127.0.0.1:{port}"]
        command += ["--protocol", "http2"]  # It would try QUIC, which many networks block.
        process = await asyncio.create_subprocess_exec(
            *watched(*command),
            stdin=PIPE,
            stdout=PIPE,
            stderr=STDOUT,
            start_new_session=True,  # Ctrl-C must not reach it, as we may go on serving guests.
        )
        assert process.stdin and process.stdout
        try:
            tunnel = Tunnel(process.stdout)
            await tunnel.open()
            yield tunnel
        finally:
            process.stdin.close()
            await process.wait()
