"""A strategy in Python, in a process of its own, which runs `python_host`.

The game is never in that process, so the strategy can neither read a secret nor disturb the rules,
and one that hangs can be ended.
"""

import json
import socket
import subprocess
import sys
from contextlib import suppress

from ladri.processes.watchdog import watched
from ladri.strategies import python_host
from ladri.strategies.running import RunningStrategy, StrategyFailed
from protocol.cards import Catalogue
from protocol.codec import JSON
from protocol.server_messages import State

_SLOW_SECONDS = 120.0  # to import a large library, read a model, or learn from a game
_LAST_MOVE_SECONDS = 2.0  # for a strategy that is closed in mid-move to finish the move
_EXIT_SECONDS = 10.0


class PythonStrategy(RunningStrategy):
    def __init__(self, source: str, name: str, patience: float) -> None:
        """`source` is a file's path, or a module's name."""
        self._label, self._patience = f"{source}:{name}", patience
        self._process = subprocess.Popen(
            watched(sys.executable, "-P", "-m", python_host.__name__, source, name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._socket = socket.socket()
        self._answers = self._socket.makefile("rb")

    def load(self) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as output:
                self._socket.connect(("127.0.0.1", int(output.readline())))
        except (ValueError, OSError):
            raise self._exited() from None
        self.keeps_records = bool(self._ask("load"))

    def begin(self, cards: Catalogue, seed: int) -> None:
        self._ask("begin", cards, seed)

    def choose(self, state: State) -> object:
        return self._ask("choose", state)

    def game_over(self, state: State) -> None:
        self._ask("game_over", state)

    def close(self) -> None:
        """Close the socket, which makes the strategy exit. The watchdog ends one that is stuck."""
        assert self._process.stdin
        try:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
                self._socket.settimeout(_LAST_MOVE_SECONDS)
                while self._socket.recv(4096):
                    pass
                self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            print(
                f"{self._label} had not exited {_EXIT_SECONDS:g} s after its last game, so it is "
                "stopped. A thread that never ends needs daemon=True.",
                file=sys.stderr,
            )
        finally:
            self._process.stdin.close()
            self._process.wait()
            self._answers.close()
            self._socket.close()

    def _ask(self, request: str, *arguments: object) -> object:
        seconds = self._patience if request == "choose" else max(self._patience, _SLOW_SECONDS)
        try:
            self._socket.settimeout(seconds)
            self._socket.sendall(JSON.encode([request, *arguments]) + b"\n")
            failure, answer = json.loads(self._answers.readline())
        except TimeoutError:
            task = "load" if request == "load" else "answer"
            late = f"did not {task} within {seconds:g} s (see --patience)"
            raise StrategyFailed(late, _advice(request)) from None
        except (ValueError, OSError):
            raise self._exited(*_advice(request)) from None
        if failure:
            raise StrategyFailed(failure, answer)
        return answer

    def _exited(self, *details: str) -> StrategyFailed:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        return StrategyFailed(f"ended its process, with status {self._process.returncode}", details)


def _advice(request: str) -> list[str]:
    if request != "load":
        return []
    return [
        "ladri imports it, and gives it no arguments. Put what it does as a script, such as",
        'training or reading its command line, under `if __name__ == "__main__":`.',
    ]
