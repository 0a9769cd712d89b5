"""What both kinds of terminal do."""

import shutil
import sys
import time
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.text import Text

from client_cli.words import Words, fold

# Time for keys that are already waiting to be read, before a new question could claim them.
SETTLE = 0.05

_WITHOUT_UNICODE = {"■": "#", "□": "_", "─": "-", "×": "x", "…": "~"}


@dataclass(eq=False)
class Prompt:
    """What the keyboard is for just now. With entries, it is a menu."""

    title: Text
    entries: Mapping[int, Text] = field(default_factory=dict)  # by number; there may be gaps
    hint: Text | None = None
    deadline: Callable[[], float | None] = lambda: None  # by time.monotonic
    announce: bool = True  # whether it is worth a line of its own in plain output
    by_word: bool = False  # whether an entry's first word picks it too

    @property
    def seconds_left(self) -> int | None:
        deadline = self.deadline()
        return None if deadline is None else max(round(deadline - time.monotonic()), 0)

    def named(self, text: str) -> int | None:
        """The number of `yes` or `no`."""
        entries = self.entries if self.by_word and fold(text) else {}
        found = [n for n, entry in entries.items() if fold(entry.plain).startswith(fold(text))]
        return found[0] if len(found) == 1 else None

    def wrong_number(self, words: Words) -> Text:
        if len(self.entries) > 1 and max(self.entries) == len(self.entries):
            return words("mistake.number", n=len(self.entries))
        numbers = words.series(map(str, self.entries), "or")
        return words("mistake.numbers", n=len(self.entries), numbers=numbers)


@dataclass(frozen=True)
class TypedLine:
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
        """Add to the transcript. Verbatim lines are for copying, and get no line breaks."""

    @abstractmethod
    def ask(self, prompt: Prompt) -> None: ...

    @abstractmethod
    async def read(self) -> TypedLine | None:
        """The next line; None at the end of input."""

    async def choose(
        self, title: Text, entries: Sequence[Text], by_word: bool = False
    ) -> int | None:
        """One question by itself. The entry's index, or None for `quit` or the end of input."""
        prompt = Prompt(title, dict(enumerate(entries, 1)), by_word=by_word)
        numbers = {str(number): number for number in prompt.entries}
        async with self.listening():
            while True:
                self.ask(prompt)
                line = await self.read()
                if line is None or fold(line.text) == self.words.phrases["verb.quit"]:
                    return None
                number = numbers.get(line.text) or prompt.named(line.text)
                if number and (self.scripted or line.seen is prompt):
                    return number - 1
                self.say(prompt.wrong_number(self.words))

    def echo(self, line: TypedLine) -> None:  # noqa: B027
        """Keep a typed line in the transcript, where the terminal has not."""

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
