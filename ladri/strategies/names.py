"""A strategy from its name on the command line: LEVEL, FILE.py:NAME, MODULE:NAME or cmd:COMMAND."""

import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ladri.local.strategy import BUILT_IN_BOTS
from ladri.strategies.python import PythonStrategy
from ladri.strategies.running import BuiltInStrategy, RunningStrategy

Starter = Callable[[], RunningStrategy]


def strategy_named(text: str, patience: float) -> Starter:
    """What starts that strategy. Raises ValueError if the text names none."""
    if text in BUILT_IN_BOTS:
        return partial(BuiltInStrategy, text)
    if text.startswith("cmd:"):
        from ladri.strategies.command import CommandStrategy  # which imports a whole server

        # On Windows a backslash is part of a path, not an escape.
        line = text[4:].replace("\\", "\\\\") if sys.platform == "win32" else text[4:]
        if not (command := shlex.split(line)):
            raise ValueError('`cmd:` needs a command, as in "cmd:node bot.js"')
        return partial(CommandStrategy, command, patience)
    if ":" in text or "." in text:
        return python_strategy_named(text, patience)
    raise ValueError(
        f"{text!r} is not a level; use {', '.join(BUILT_IN_BOTS)}, FILE.py:NAME or cmd:COMMAND"
    )


def python_strategy_named(text: str, patience: float) -> Starter:
    source, _, name = text.rpartition(":")
    if not source or not name.isidentifier():
        raise ValueError(
            f"name the file and the function or class, as in mine.py:choose, not {text}"
        )
    with suppress(OSError, RuntimeError):  # a folder that we cannot enter; an unknown user's home
        if (path := Path(source).expanduser()).is_file():
            return partial(PythonStrategy, str(path), name, patience)
    if source.endswith(".py") or not all(part.isidentifier() for part in source.split(".")):
        raise ValueError(f"there is no file {source}")
    return partial(PythonStrategy, source, name, patience)
