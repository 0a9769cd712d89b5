"""The process of a strategy in Python: python -m ladri.strategies.python_host SOURCE NAME

It prints a port on loopback, and there answers each request, a line of JSON, with a line
`[failure, answer]`. It imports none of `protocol`, `server` and `client_cli`, since a strategy may
have modules of its own by those names.
"""

import ast
import asyncio
import atexit
import faulthandler
import gc
import io
import json
import os
import random
import signal
import socket
import sys
import threading
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from traceback import TracebackException
from types import ModuleType
from typing import Any

from ladri.local.plain_data import plain

_LAST_FRAMES = 6
# By the name of the exception's class.
_ADVICE = {
    "ModuleNotFoundError": f"A strategy runs under ladri's Python: install what it imports for "
    f"{sys.executable}, or install ladri beside it.",
    "BdbQuit": "A strategy has no standard input. To use a debugger, call it on a LocalGame.",
}


class _Unusable(Exception):
    """The message follows the strategy's name in a sentence."""


class _Host:
    """Serves one strategy, with a method for each kind of request."""

    def __init__(self, source: str, name: str, runner: asyncio.Runner) -> None:
        self._source, self._name, self._runner = source, name, runner

    def load(self) -> bool:
        """True if the strategy seems to keep records from game to game."""
        path = Path(self._source)
        if path.is_file():
            module = _load_file(path.resolve())
        else:
            sys.path.insert(0, str(Path.cwd()))
            module = _load_module(self._source)
        self._found: Any = getattr(module, self._name, None)
        if not callable(self._found):
            own = [
                name
                for name, value in vars(module).items()
                if callable(value) and getattr(value, "__module__", "") == module.__name__
            ]
            raise _Unusable(f"is no function or class; the file has: {', '.join(own) or 'none'}")
        return hasattr(self._found, "game_over") or "atexit" in vars(module) or _writes_a_file()

    def begin(self, cards: object, seed: int) -> None:
        random.seed(seed)
        self._cards = cards
        self._strategy = self._found() if isinstance(self._found, type) else self._found
        if not callable(self._strategy):
            raise _Unusable("needs a method `__call__(self, state, cards)`")

    def choose(self, state: object) -> object:
        answer = self._call(self._strategy, state)
        try:
            return plain(answer)
        except ValueError as problem:
            raise _Unusable(
                f"returned {answer!r:.200}, which is not plain data: {problem}"
            ) from None

    def game_over(self, state: object) -> None:
        if callable(method := getattr(self._strategy, "game_over", None)):
            self._call(method, state)

    def _call(self, function: Any, state: object) -> object:
        answer = function(state, self._cards)
        return self._runner.run(answer) if asyncio.iscoroutine(answer) else answer


def main() -> None:
    source, name = sys.argv[1:]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(listener.getsockname()[1], flush=True)
        link, _ = listener.accept()
    # Send the strategy's output to standard error, to keep it out of ladri's report.
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, [source]
    faulthandler.enable()
    # Make SIGTERM a normal exit, so that the strategy closes its files and runs exit handlers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.unraisablehook = _report_unraisable
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    host = _Host(source, name, asyncio.Runner())
    try:
        for line in link.makefile("rb"):
            link.sendall(json.dumps(_answer(host, *json.loads(line))).encode() + b"\n")
        link.shutdown(socket.SHUT_WR)  # a forked worker would keep a closed socket open
    except OSError:
        pass  # ladri has gone, which is as good as the end of its requests.
    finally:
        # Ignore SIGTERM during the strategy's exit handlers, which may be saving a model. The
        # handler that is registered last runs first.
        atexit.register(signal.signal, signal.SIGTERM, signal.SIG_IGN)


def _report_unraisable(problem: "sys.UnraisableHookArgs") -> None:
    # A process pool whose workers are ended just as Python exits may write to a pipe that it has
    # closed. That is no fault of the strategy's, so its author is not shown a traceback for it.
    if not (problem.object is threading and isinstance(problem.exc_value, OSError)):
        sys.__unraisablehook__(problem)


def _answer(host: _Host, request: str, *arguments: object) -> tuple[str | None, object]:
    try:
        return None, getattr(host, request)(*arguments)
    except _Unusable as problem:
        return str(problem), []
    except Exception as problem:
        trace = TracebackException.from_exception(problem, limit=-_LAST_FRAMES)
        hidden = (__file__, ast.__file__, "<frozen importlib")
        trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(hidden)]
        advice = _ADVICE.get(type(problem).__name__, "")
        return "raised an exception", "".join([*trace.format(), advice]).splitlines()


def _writes_a_file() -> bool:
    files = (each for each in gc.get_objects() if type(each) is io.FileIO and not each.closed)
    return any(file.writable() and Path(str(file.name)).is_file() for file in files)


def _load_file(path: Path) -> ModuleType:
    """As `python FILE` would, or as `python -m` would if the file has relative imports."""
    tree = ast.parse(path.read_bytes(), path)
    levels = [node.level for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    root = path.parents[max(levels, default=0)]
    while root != path.parent and (root / "__init__.py").exists():
        root = root.parent
    sys.path[:] = [str(root), *sys.path, str(path.parent), str(Path.cwd())]
    if root != path.parent:
        return _load_module(".".join(path.relative_to(root).with_suffix("").parts))
    if "." not in path.stem and (spec := find_spec(path.stem)) and spec.origin == str(path):
        return _load_module(path.stem)
    # A file such as random.py or bot.v2.py cannot be imported by its name. This is the name that
    # multiprocessing gives to a main script, so that a pool's workers find its functions.
    module = sys.modules["__main__"] = sys.modules["__mp_main__"] = ModuleType("__mp_main__")
    module.__file__ = str(path)
    exec(compile(tree, path, "exec"), vars(module))
    return module


def _load_module(name: str) -> ModuleType:
    """Load a module, and register it as `__main__` too: a script's pickles look for classes there.

    This avoids `import_module`, whose lock would hang a pool that is used during the import.
    """
    if not (spec := find_spec(name)) or not spec.loader:
        raise _Unusable(f"was not found: there is no module {name} here, or installed")
    imported = sys.modules.get(name)  # the package's __init__.py may have imported it
    module = sys.modules["__main__"] = sys.modules[name] = imported or module_from_spec(spec)
    if not imported:
        package, _, last = name.rpartition(".")
        if package:
            setattr(sys.modules[package], last, module)
        spec.loader.exec_module(module)
    return module


if __name__ == "__main__":
    main()
