"""A client in any language, started for each game with an invite."""

import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from time import monotonic

from ladri.processes.client_process import STARTING_SECONDS, CannotRun, ClientProcess
from ladri.processes.signals import signals_deferred
from ladri.strategies.entrant import Entrant, EntrantFailed, Seating
from ladri.strategies.loopback_table import LoopbackTable
from protocol.client_messages import ClientMessage
from protocol.errors import Refused
from protocol.server_messages import State

_EXIT_SECONDS = 2.0
_LAST_OUTPUT = 12


class CommandEntrant(Entrant):
    def __init__(self, command: Sequence[str], patience: float) -> None:
        self._command, self._patience = command, patience
        self._running = ExitStack()

    def begin(self, seating: Seating) -> None:
        self._table = LoopbackTable(seating)
        self._running.callback(self._table.close)
        folder = self._running.enter_context(
            TemporaryDirectory(prefix="ladri-simulate-", ignore_cleanup_errors=True)
        )
        with signals_deferred():  # or one could come before we know to end the process
            try:
                self._client = ClientProcess(
                    self._command, self._table.invite, Path(folder, "output")
                )
            except CannotRun as problem:
                raise EntrantFailed(f"did not start: {problem}") from None
            self._running.callback(self._client.process.wait)
            self._running.callback(self._client.end)
        self._receive("join its table", monotonic(), max(self._patience, STARTING_SECONDS))

    def choose(self, state: State) -> object:
        self._table.show(state)
        since = monotonic()
        while True:
            message = self._receive("move", since, self._patience)
            if message["type"] == "act" and message["step"] >= state["step"]:
                return message["action"]

    def finish(self, state: State) -> None:
        self._table.show(state)
        with suppress(subprocess.TimeoutExpired):
            self._client.process.wait(_EXIT_SECONDS)
        self.close()

    def close(self) -> None:
        self._running.close()

    def _receive(self, task: str, since: float, seconds: float) -> ClientMessage:
        while monotonic() < since + seconds:
            with suppress(Empty):
                received = self._table.received.get(timeout=0.05)
                if isinstance(received, Refused):
                    raise self._failure(f"sent a bad message: {received}")
                return received
            if (status := self._client.process.poll()) is not None:
                raise self._failure(f"exited with status {status}, when it was to {task}")
        raise self._failure(f"did not {task} within {seconds:g} s (see --patience)")

    def _failure(self, message: str) -> EntrantFailed:
        return EntrantFailed(message, self._client.output()[-_LAST_OUTPUT:])
