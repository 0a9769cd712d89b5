"""The server processes under measurement. CPU time and memory come from Linux's /proc."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.games import SEED

HERE = Path(__file__).parent


class Subject:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._start([])

    def _start(self, flags: list[str]) -> None:
        self.process = subprocess.Popen(
            self._command + flags, stdout=subprocess.PIPE, text=True, cwd=HERE.parent
        )
        assert self.process.stdout
        self.url = self.process.stdout.readline().split()[-1]

    def kill(self) -> None:
        with self.process:
            self.process.kill()

    def restart(self) -> None:
        self.kill()
        self._start(["--port", self.url.rpartition(":")[2]])

    def cpu_seconds(self) -> float:
        """User and system time, of all its threads."""
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def resident_kib(self) -> int:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") // 1024


@contextmanager
def _running(command: list[str]) -> Iterator[Subject]:
    subject = Subject(command)
    try:
        yield subject
    finally:
        subject.kill()


@contextmanager
def floor() -> Iterator[Subject]:
    with _running([sys.executable, str(HERE / "floor.py")]) as subject:
        yield subject


@contextmanager
def ladri(*flags: str, db: str | None = None, program: str | None = None) -> Iterator[Subject]:
    """With its default settings. Unless `db` is given, on a new SQLite file in TMPDIR."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program] if program else [sys.executable, "-m", "ladri"]
        command += ["serve", "--log-level", "warning", "--seed", str(SEED), *flags]
        command += ["--host", "127.0.0.1", "--port", "0", "--db", db or f"{folder}/bench.sqlite"]
        with _running(command) as subject:
            yield subject


@contextmanager
def one_core() -> Iterator[None]:
    """Pin this process, and those that it starts meanwhile."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
