"""What both kinds of terminal do."""

import shutil
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field

from rich.text import Text

from client_cli.words import Words, fold, inert

# Seconds to read what was typed ahead, so that it is not taken to answer a new question.
SETTLE = 0.05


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
        """The number of the entry that this text begins, where entries can be picked by word."""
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
        self.complete: Callable[[str], list[str]] = lambda before: []

    @property
    def interactive(self) -> bool:
        """Whether a person is at both ends, with no pipe at either."""
        return not self.scripted and sys.stdout.isatty()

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

    def show_to_copy(self, text: str) -> None:
        self.say(Text(f"    {inert(text)}"), verbatim=True)

    def warn(self, *lines: Text) -> None:
        """Say something on standard error, where it spoils no output that a program reads."""
        for line in lines:
            print(line.plain, file=sys.stderr)

    async def read_secret(self, title: Text) -> str | None:
        """A line that is not shown as it is typed. None at the end of input."""
        if self.scripted:
            async with self.listening():
                self.say(title)
                return line.text if (line := await self.read()) else None
        from prompt_toolkit import PromptSession

        with suppress(EOFError, KeyboardInterrupt):
            session = PromptSession[str](f"{title.plain} ", is_password=True)
            return (await session.prompt_async()).strip()
        return None

    async def agrees(self, title: Text) -> bool:
        answers = [self.words("ask.no"), self.words("ask.yes")]
        return await self.choose(title, answers, by_word=True) == 1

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
