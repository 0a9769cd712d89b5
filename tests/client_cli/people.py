"""People at tables: at a stand-in keyboard, in a real pseudo-terminal, or behind a pipe."""

import asyncio
import os
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pyte
import pytest

from client_cli.table.stay import Setup
from client_cli.terminal import Terminal, TypedLine
from client_cli.terminal_client import TerminalClient
from client_cli.words import Words
from protocol.actions import all_actions
from protocol.shuffle import shuffle
from server.game.deck import Deck
from tests.client_cli.positions import CARDS, deal
from tests.processes import LADRI

PATIENCE = 30
# Nothing but Rings to take, so that a test's moves are legal whatever the shuffle.
RINGS = Deck({"coin-1": CARDS["coin-1"] | {"copies": 12}, "ring": CARDS["ring"] | {"copies": 30}})


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test may touch the saved seats of whoever runs it."""
    for name in ("HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name, value in {"LANGUAGE": "en", "TERM": "xterm", "PYTHONUTF8": "1"}.items():
        monkeypatch.setenv(name, value)
    for name in ("NO_COLOR", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.chdir(tmp_path)


class Watched:
    def __init__(self):
        self.changed = asyncio.Event()

    async def until(self, wanted):
        """Wait for some text to show, or for a function to hold."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not (wanted() if callable(wanted) else wanted in self.text):
                    self.changed.clear()
                    await self.changed.wait()
        except TimeoutError:
            pytest.fail(f"never saw {wanted!r} in:\n{self.text}")


class Person(Terminal, Watched):
    """The real client in the test's own loop, with only the keyboard and the screen replaced."""

    def __init__(self):
        Terminal.__init__(self, Words("en", plain=True))
        Watched.__init__(self)
        self.text, self.prompt = "", None
        self.client = TerminalClient(Setup(self, None, None))
        self._lines = asyncio.Queue()

    @asynccontextmanager
    async def listening(self):
        yield

    def say(self, *lines, verbatim=False):
        self.text += "".join(line.plain + "\n" for line in lines)
        self.changed.set()

    def ask(self, prompt):
        self.prompt = prompt
        if prompt.announce:
            self.say(*filter(None, [prompt.hint]), prompt.title, *prompt.entries.values())
        self.changed.set()

    async def read(self):
        return await self._lines.get()

    async def read_secret(self, title):
        self.say(title)
        return (await self.read()).text

    async def type(self, text, expect=""):
        self.text = ""
        self._lines.put_nowait(TypedLine(text, self.prompt))
        await self.until(expect)

    async def play_out(self):
        await self.until(lambda: self.prompt.entries)
        while "What now?" not in self.text:
            await self.type(
                str(min(self.prompt.entries)), lambda: self.text and self.prompt.entries
            )

    async def failure(self):
        """What the client ends with."""
        task, self.task = self.task, asyncio.create_task(asyncio.sleep(0))
        [outcome] = await asyncio.gather(task, return_exceptions=True)
        return outcome

    @asynccontextmanager
    async def doing(self, work):
        self.task = asyncio.create_task(work)
        try:
            yield self
        finally:
            self.task.cancel()
            with suppress(asyncio.CancelledError):
                await self.task


class Window(Watched):
    """`ladri` in a pseudo-terminal, and the screen as a person would see it."""

    def __init__(self, *arguments, columns=80, rows=24, **environment):
        super().__init__()
        pexpect = pytest.importorskip("pexpect.pty_spawn", reason="needs a pseudo-terminal")
        self.raw, self.closed = b"", False
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self._screen)
        self._child = pexpect.spawn(
            LADRI[0],
            [*LADRI[1:], *arguments],
            dimensions=(rows, columns),
            env=os.environ | environment,
        )
        asyncio.get_running_loop().add_reader(self._child.child_fd, self._read)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        asyncio.get_running_loop().remove_reader(self._child.child_fd)
        self._child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    @property
    def last_line(self):
        return self.text.rpartition("\n")[2]

    def press(self, keys):
        os.write(self._child.child_fd, keys.encode())

    async def asked(self, question):
        await self.until(lambda: question in self.last_line)

    async def status(self):
        await self.until(lambda: self.closed)
        return self._child.wait()

    def _read(self):
        data = b""
        with suppress(OSError):
            data = os.read(self._child.child_fd, 65536)
        if not data:
            self.closed = True
            asyncio.get_running_loop().remove_reader(self._child.child_fd)
        self.raw += data
        self._stream.feed(data)
        self.changed.set()


class Piped(Watched):
    """`ladri` between pipes."""

    def __init__(self, *arguments):
        super().__init__()
        self.text, self._arguments = "", arguments

    async def __aenter__(self):
        pipe = asyncio.subprocess.PIPE
        self.process = await asyncio.create_subprocess_exec(
            *LADRI, *self._arguments, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.STDOUT
        )
        self._reading = asyncio.create_task(self._read())
        return self

    async def __aexit__(self, *exception):
        if self.process.returncode is None:
            self.process.kill()
        await self.status()

    def feed(self, lines, end=True):
        self.process.stdin.write(lines.encode())
        if end:
            self.process.stdin.close()

    async def status(self):
        await asyncio.wait_for(self._reading, PATIENCE)
        return await self.process.wait()

    async def _read(self):
        async for line in self.process.stdout:
            self.text += line.decode().replace("\r\n", "\n")
            self.changed.set()


async def ladri(*arguments, lines=""):
    async with Piped(*arguments) as run:
        run.feed(lines)
        return await run.status(), run.text


async def next_of(connection, type_, holds=lambda message: True):
    async with asyncio.timeout(PATIENCE):
        async for message in connection:
            if message["type"] == type_ and holds(message):
                return message
    raise AssertionError(f"the connection ended with no {type_}")


async def move(connection, kind, **fields):
    """Wait for this connection's next decision, and make it."""
    state = await next_of(connection, "state", lambda state: state["offers"])
    wanted = {"kind": kind, **fields}.items()
    action = next(each for each in all_actions(state["offers"]) if wanted <= each.items())
    await connection.act(state["step"], action)


def seed_where_first_is(seat):
    """For a table of two with the deck RINGS."""
    return next(seed for seed in range(50) if shuffle(deal(2, seed), RINGS.cards)[1] == seat)
