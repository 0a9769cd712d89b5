"""Plain lines out and one answer a line in: for screen readers, pipes and dumb terminals."""

import asyncio
import io
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from rich.text import Text

from client_cli.terminal.base import SETTLE, Prompt, Terminal, TypedLine
from client_cli.words import Words

_LONGEST_LINE = 4096


class PlainTerminal(Terminal):
    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self.scripted = not (sys.stdin and sys.stdin.isatty())
        self._prompt: Prompt | None = None
        self._reader: threading.Thread | None = None
        self._lines: asyncio.Queue[TypedLine | None] = asyncio.Queue()
        # A pipe may be endless, so it is read no faster than its lines are used.
        self._room = threading.Semaphore(1 if self.scripted else 1000)

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        if self._reader is None:
            loop = asyncio.get_running_loop()
            self._reader = threading.Thread(target=self._read_lines, args=[loop], daemon=True)
            self._reader.start()
        self._prompt = None
        await self._settle()
        yield

    def say(self, *lines: Text, verbatim: bool = False) -> None:
        if lines:
            print("\n".join(line.plain for line in lines), flush=True)

    def ask(self, prompt: Prompt) -> None:
        self._prompt = prompt
        if not prompt.announce:
            return
        title = prompt.title
        if (left := prompt.seconds_left) is not None:
            title = Text(" ").join([title, self.words("ask.time_left", time=self.words.time(left))])
        entries = [Text(f"{number}) ") + entry for number, entry in prompt.entries.items()]
        self.say(*filter(None, [prompt.hint]), title, *entries)

    async def read(self) -> TypedLine | None:
        line = await self._lines.get()
        self._room.release()
        if line is None:
            self._lines.put_nowait(None)
        await self._settle()
        return line

    async def _settle(self) -> None:
        if not self.scripted:
            await asyncio.sleep(SETTLE)

    def _read_lines(self, loop: asyncio.AbstractEventLoop) -> None:
        """In a thread, since no event loop can wait for a file or a Windows console."""
        with suppress(RuntimeError):  # the loop has closed
            with suppress(OSError, ValueError, AttributeError):  # sys.stdin may be None
                # We reopen stdin: Python cannot exit while a thread has sys.stdin's buffer locked.
                raw = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
                encoding = "utf-8" if sys.platform == "win32" and raw.isatty() else None
                stream = io.TextIOWrapper(raw, encoding, errors="replace")
                while self._room.acquire() and (text := stream.readline(_LONGEST_LINE)):
                    line = TypedLine(text.strip().lstrip("\ufeff"), self._prompt)
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            loop.call_soon_threadsafe(self._lines.put_nowait, None)
