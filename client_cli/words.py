"""All that the client says, in each language. The server sends only codes and data."""

import locale
import os
import re
import unicodedata
from collections.abc import Iterable
from math import ceil

from rich.text import Text

from protocol.text import is_unsafe
from protocol.words import LANGUAGES, phrases

_FIELD = re.compile(r"\{(\w+)\}")


class Words:
    def __init__(self, language: str, plain: bool = False) -> None:
        self.language = language
        self.plain = plain
        self.phrases = phrases(language)

    def __call__(self, key: str, /, **values: object) -> Text:
        """A phrase, filled in. With `n=1` it is the one under KEY_one, if there is one.

        Values are never read as markup. In the phrase itself, `this` is something to type.
        """
        if values.get("n") == 1 and f"{key}_one" in self.phrases:
            key += "_one"
        text = Text()
        for index, stretch in enumerate(self.phrases[key].split("`")):
            piece = Text()
            for place, part in enumerate(_FIELD.split(stretch)):
                value = values[part] if place % 2 else Text(part)
                piece.append(value if isinstance(value, Text) else inert(str(value)))
            if index % 2 and self.plain:
                piece = Text.assemble('"', piece, '"')
            elif index % 2:
                piece.stylize("bold")
            text.append(piece)
        return text

    def first(self, *keys: str, **values: object) -> Text:
        """The first of these phrases that exists; nothing if none does."""
        key = next((key for key in keys if key in self.phrases), None)
        return self(key, **values) if key else Text()

    def drop_accents(self) -> None:
        """Write è as e', as Italians do on a keyboard without it: a bare e is another word."""
        marks = {ord("\N{COMBINING GRAVE ACCENT}"): "'", ord("\N{COMBINING ACUTE ACCENT}"): "'"}
        self.phrases = {
            key: unicodedata.normalize("NFD", phrase).translate(marks)
            for key, phrase in self.phrases.items()
        }

    def series(self, items: Iterable[Text | str], conjunction: str = "and") -> Text:
        """a, b and c."""
        texts = [item if isinstance(item, Text) else Text(inert(item)) for item in items]
        if len(texts) < 2:
            return Text().join(texts)
        word = self.phrases[f"word.{conjunction}"]
        return Text.assemble(Text(", ").join(texts[:-1]), f" {word} ", texts[-1])

    def time(self, seconds: float) -> Text:
        """A length of time in its two largest units."""
        minutes, rest = divmod(ceil(seconds), 60)
        units = zip(("hours", "minutes", "seconds"), (*divmod(minutes, 60), rest), strict=True)
        parts = [self(f"time.{unit}", n=n) for unit, n in units if n]
        return self.series(parts[:2]) or self("time.seconds", n=0)

    def stir(self, rules: int) -> Text:
        """What breaks the quiet under this version of the rules."""
        return self("word.stir_v1" if rules == 1 else "word.stir")


def local_language() -> str:
    """The user's language if we speak it, else English."""
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    try:
        wanted = next(filter(None, names), None) or locale.getlocale()[0] or ""
    except ValueError:
        wanted = ""
    # LANGUAGE is a list, and Windows says Italian_Italy.
    codes = (name[:2].lower() for name in wanted.split(":"))
    return next((code for code in codes if code in LANGUAGES), "en")


def inert(text: str) -> str:
    """A stranger's text, with nothing left in it that a terminal would obey."""
    return "".join("?" if is_unsafe(char) else char for char in text)


def fold(text: str) -> str:
    """Typed text as it is compared: without case, accents, spaces or hyphens."""
    return "".join(
        char
        for char in unicodedata.normalize("NFKD", text).casefold()
        if char != "-" and unicodedata.category(char) not in ("Mn", "Cf", "Zs")
    )
