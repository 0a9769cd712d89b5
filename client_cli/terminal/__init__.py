"""The screen and the keyboard: a line editor on a real terminal, plain lines elsewhere."""

import io
import os
import sys

from client_cli.terminal.base import Prompt, Terminal, TypedLine
from client_cli.words import Words, local_language

__all__ = ["Prompt", "Terminal", "TypedLine", "make_terminal"]


def make_terminal(language: str | None, plain: bool) -> Terminal:
    language = language or local_language()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    real = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if plain or not real or os.environ.get("TERM") in ("dumb", "unknown"):
        from client_cli.terminal.plain import PlainTerminal

        return PlainTerminal(Words(language, plain=True))
    from client_cli.terminal.editor import EditorTerminal

    return EditorTerminal(Words(language))
