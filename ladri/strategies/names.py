"""An entrant from its name on the command line: LEVEL, FILE.py:NAME or cmd:COMMAND."""

import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ladri.local.strategy import BUILT_IN_BOTS
from ladri.strategies.built_in import BuiltInEntrant
from ladri.strategies.command import CommandEntrant
from ladri.strategies.entrant import Entrant
from ladri.strategies.strategy_file import StrategyEntrant

Starter = Callable[[], Entrant]


def entrant_named(text: str, patience: float) -> Starter:
    """What starts that entrant. Raises ValueError if the text names none."""
    if text in BUILT_IN_BOTS:
        return partial(BuiltInEntrant, text)
    if text.startswith("cmd:"):
        # On Windows a backslash is part of a path, not an escape.
        line = text[4:].replace("\\", "\\\\") if sys.platform == "win32" else text[4:]
        if not (command := shlex.split(line)):
            raise ValueError('`cmd:` needs a command, as in "cmd:node bot.js"')
        return partial(CommandEntrant, command, patience)
    if ":" in text or text.endswith(".py"):
        return strategy_named(text, patience)
    raise ValueError(
        f"{text!r} is not a level; use {', '.join(BUILT_IN_BOTS)}, FILE.py:NAME or cmd:COMMAND"
    )


def strategy_named(text: str, patience: float) -> Starter:
    path, _, name = text.rpartition(":")
    if not path or not name.isidentifier():
        raise ValueError(
            f"name the file and the function or class, as in mine.py:choose, not {text}"
        )
    if not Path(path).expanduser().is_file():
        raise ValueError(f"there is no file {path}")
    return partial(StrategyEntrant, Path(path).expanduser(), name, patience)
