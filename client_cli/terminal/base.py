"""What both kinds of terminal do."""

import shutil
import sys
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from client_cli.words import Words

# Time for keys that are already waiting to be read, before a new question could claim them.
SETTLE = 0.05

_WITHOUT_UNICODE = {"■": "#", "□": "_", "─": "-", "×": "x", "…": "~"}


@dataclass(eq=False)
class Prompt:
    """What the keyboard is for just now. With entries, it is a menu."""

    title: Text
    entries: Sequence[Text] = ()
    hint: Text | None = None
    deadline: float | None = None  # by time.monotonic
    announce: bool = True  # whether it is worth a line of its own in plain output
    by_word: bool = False  # whether an entry's first word picks it too


@dataclass(frozen=True)
class Line:
    text: str
    seen: Prompt | None  # the prompt that was on show when it was typed


class Terminal(ABC):
    scripted = False
    """Input is a pipe or a file: its lines are meant for the questions to come."""

    def __init__(self, words: Words) -> None:
        self.words = words
        if encodable("è") != "è":
            words.drop_accents()
        self.complete: Callable[[str], list[str]] = lambda before: []

    @property
    def width(self) -> int:
        return shutil.get_terminal_size().columns

    @abstractmethod
    def listening(self) -> AbstractAsyncContextManager[None]:
        """Inside this, the keyboard is read. `say` works outside it too."""

    @abstractmethod
    def say(self, *lines: Text, verbatim: bool = False) -> None:
        """Add to the conversation. Verbatim lines are for copying, and get no line breaks."""

    @abstractmethod
    def ask(self, prompt: Prompt) -> None: ...

    @abstractmethod
    async def read(self) -> Line | None:
        """The next line; None at the end of input."""

    def echo(self, line: Line) -> None:  # noqa: B027
        """Keep a typed line in the conversation, where the terminal has not."""

    def paragraph(self) -> None:  # noqa: B027
        """Set what follows apart from what has been read."""

    def fits(self, lines: Sequence[Text], prompt: Prompt) -> bool:
        """Whether these can be shown without pushing away what came since the last answer."""
        return True

    def ring(self) -> None:
        if sys.stdout.isatty():
            print("\a", end="", flush=True)


def encodable(text: str) -> str:
    """The text in characters that the terminal has, taking up the same cells."""
    encoding = sys.stdout.encoding or "ascii"

    def stand_in(char: str) -> str:
        bare = unicodedata.normalize("NFD", char)[0]
        for candidate in (char, _WITHOUT_UNICODE.get(char, bare)):
            if candidate.encode(encoding, "ignore"):
                return candidate
        return "?" * cell_len(char)

    return text if text.isascii() else "".join(map(stand_in, text))
