"""Somebody's client, in any language, as a process that is given an invite."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ladri.processes.watchdog import watched
from protocol.text import is_unsafe

_PLACEHOLDER = "{invite}"
_TAIL_BYTES = 8192


class CannotRun(Exception):
    """The command could not be started at all."""


class ClientProcess:
    def __init__(self, command: Sequence[str], invite: str, log: Path) -> None:
        self._log = log
        if not any(_PLACEHOLDER in word for word in command):
            command = [*command, _PLACEHOLDER]
        name, *arguments = (word.replace(_PLACEHOLDER, invite) for word in command)
        if not (program := shutil.which(name)):  # on Windows, this finds npm.cmd for npm
            hint = " (give each word separately, not in quotes)" if " " in name else ""
            raise CannotRun(f"cannot run {name}: no such program, or it is not executable{hint}")
        # The output goes to a file, since a pipe that nobody reads would fill up.
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                watched(program, *arguments),
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def output(self) -> list[str]:
        """The last lines that it printed."""
        with self._log.open("rb") as log:
            log.seek(max(self._log.stat().st_size - _TAIL_BYTES, 0))
            return log.read(_TAIL_BYTES).decode(errors="backslashreplace").splitlines()

    def end(self) -> None:
        """Have the watchdog end it and its children. This does not wait for them."""
        assert self.process.stdin
        self.process.stdin.close()


def escaped(line: str) -> str:
    """Another program's output, made safe to print with nothing hidden from its author."""
    return "".join(ascii(char)[1:-1] if is_unsafe(char) else char for char in line.expandtabs())
