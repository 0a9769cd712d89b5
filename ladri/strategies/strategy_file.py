"""A strategy from a Python file, in a process of its own.

The game is never in that process, so the strategy can neither read a secret nor disturb the rules,
and one that hangs can be killed.
"""

import os
import random
import sys
import traceback
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, cast

from ladri.processes.worker import Worker
from ladri.strategies.entrant import Entrant, EntrantFailed, Seating
from protocol.codec import MSGPACK
from protocol.server_messages import State

_LOADING_SECONDS = 120.0  # it may import a large library, or read a model
_LAST_FRAMES = 6


class StrategyEntrant(Entrant):
    def __init__(self, path: Path, name: str, patience: float) -> None:
        self._patience = patience
        self._worker = Worker(_serve, path, name)

    def load(self) -> None:
        self._ask("load", None, max(self._patience, _LOADING_SECONDS))

    def begin(self, seating: Seating) -> None:
        self._ask("begin", [seating.cards, seating.seed], max(self._patience, _LOADING_SECONDS))

    def choose(self, state: State) -> object:
        return self._ask("choose", state, self._patience)

    def close(self) -> None:
        self._worker.process.kill()
        self._worker.process.join()

    def _ask(self, request: str, argument: object, seconds: float) -> object:
        pipe, process = self._worker.pipe, self._worker.process
        try:
            pipe.send_bytes(MSGPACK.encode([request, argument]))
            if not pipe.poll(seconds):
                raise EntrantFailed(f"did not answer within {seconds:g} s (see --patience)")
            failure, answer = pipe.recv()
        except (EOFError, OSError):
            process.join(1)
            raise EntrantFailed(f"ended its process, with status {process.exitcode}") from None
        if failure:
            raise EntrantFailed(failure, answer)
        return answer


def _serve(pipe: Connection, path: Path, name: str) -> None:
    # What a strategy prints must not land in the middle of a report, or be lost when it is killed.
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, [str(path)]
    while True:
        request, argument = cast(list[Any], MSGPACK.decode(pipe.recv_bytes()))
        answer = None
        try:
            if request == "load":
                loaded = _load(path, name)
            elif request == "begin":
                cards, seed = argument
                random.seed(seed)
                strategy = loaded() if isinstance(loaded, type) else loaded
            else:
                answer = _plain(strategy(argument, cards))
        except EntrantFailed as problem:
            pipe.send((str(problem), []))
        except (Exception, SystemExit) as problem:
            pipe.send(("raised an exception", _own_traceback(problem)))
        else:
            pipe.send((None, answer))


def _load(path: Path, name: str) -> Any:
    """As `python FILE` would, so that it can import its neighbours, but not as `__main__`."""
    sys.path.insert(0, str(path.resolve().parent))
    loader = SourceFileLoader(f"_{path.stem}" if path.stem in sys.modules else path.stem, str(path))
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    loader.exec_module(module)
    if not callable(found := getattr(module, name, None)):
        own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == loader.name]
        raise EntrantFailed(f"is no function or class; the file has: {', '.join(own) or 'none'}")
    return found


def _plain(answer: object) -> object:
    """The parent must not unpickle objects of the strategy's own."""
    try:
        return MSGPACK.decode(MSGPACK.encode(answer))
    except (TypeError, ValueError, OverflowError) as problem:
        raise EntrantFailed(
            f"returned {answer!r:.200}, which is not plain data: {problem}"
        ) from None


def _own_traceback(problem: BaseException) -> list[str]:
    frames = [
        frame
        for frame in traceback.extract_tb(problem.__traceback__)
        if frame.filename != __file__ and not frame.filename.startswith("<frozen importlib")
    ]
    parts = traceback.format_list(frames[-_LAST_FRAMES:]) + traceback.format_exception_only(problem)
    return "".join(parts).splitlines()
