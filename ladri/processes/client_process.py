"""Somebody's client, in any language, as a process that is given an invite."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

PLACEHOLDER = "{invite}"
STARTING_SECONDS = 60.0  # the command may compile the client first
_TAIL_BYTES = 8192


class CannotRun(Exception):
    """The command could not be started at all."""


class ClientProcess:
    """Started and ended with no `await`, so that Ctrl-C cannot leave it running."""

    def __init__(self, command: Sequence[str], invite: str, log: Path) -> None:
        self._log = log
        if not any(PLACEHOLDER in word for word in command):
            command = [*command, PLACEHOLDER]
        program, *arguments = (word.replace(PLACEHOLDER, invite) for word in command)
        # A file, where a pipe would fill up or be held open by the client's own children.
        with log.open("wb") as output:
            try:
                self.process = subprocess.Popen(
                    [shutil.which(program) or program, *arguments],  # on Windows, npm is npm.cmd
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except OSError as problem:
                hint = " (give each word separately, not in quotes)" if " " in program else ""
                raise CannotRun(f"cannot run {program}: {problem.strerror}{hint}") from None

    def output(self) -> list[str]:
        """The last lines that it printed."""
        with self._log.open("rb") as log:
            log.seek(max(self._log.stat().st_size - _TAIL_BYTES, 0))
            return log.read(_TAIL_BYTES).decode(errors="backslashreplace").splitlines()

    def end(self) -> None:
        """End it and its children: a shell or a build tool often starts the client itself."""
        if sys.platform == "win32":
            if self.process.returncode is None:
                tree = ["taskkill", "/F", "/T", "/PID", str(self.process.pid)]
                subprocess.run(tree, capture_output=True, check=False)
        else:
            with suppress(
                ProcessLookupError, PermissionError
            ):  # the latter is macOS's, for zombies
                os.killpg(self.process.pid, signal.SIGKILL)
