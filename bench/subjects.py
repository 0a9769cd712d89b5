"""The server processes under measurement. CPU time and memory come from Linux's /proc."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from bench.games import SEED

HERE = Path(__file__).parent
CHECKOUT = click.Path(exists=True, file_okay=False, path_type=Path)
release_option = click.option("--release", type=CHECKOUT, help="Measure this checkout instead.")


class Subject:
    def __init__(self, command: list[str], folder: Path) -> None:
        self._command, self._folder = command, folder
        self._start([])

    def _start(self, flags: list[str]) -> None:
        self.process = subprocess.Popen(
            self._command + flags, stdout=subprocess.PIPE, text=True, cwd=self._folder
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
def _running(command: list[str], folder: Path = HERE.parent) -> Iterator[Subject]:
    subject = Subject(command, folder)
    try:
        yield subject
    finally:
        subject.kill()


@contextmanager
def floor() -> Iterator[Subject]:
    with _running([sys.executable, str(HERE / "floor.py")]) as subject:
        yield subject


@contextmanager
def ladri(
    *flags: str, db: str | None = None, release: Path | None = None, seeded: bool = True
) -> Iterator[Subject]:
    """With its default settings. Unless `db` is given, on a new SQLite file in TMPDIR.

    `release` is a checkout of another release, to run in place of this one.
    """
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ladri", "serve", "--log-level", "warning", *flags]
        command += ["--host", "127.0.0.1", "--port", "0", "--db", db or f"{folder}/bench.sqlite"]
        command += ["--trusted-proxy=loopback", *([f"--seed={SEED}"] if seeded else [])]
        with _running(command, release or HERE.parent) as subject:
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
