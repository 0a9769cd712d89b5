"""The client's own phrases, in each language, and making a stranger's text safe to print."""

import locale
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from math import ceil

from rich.text import Text

from protocol.text import is_unsafe
from protocol.words import LANGUAGES, phrases

_FIELD = re.compile(r"\{(\w+)\}")
_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


class Words:
    def __init__(self, language: str, plain: bool = False) -> None:
        self.language = language
        self.plain = plain  # whether to write for a screen reader or a pipe: no symbols or styles
        self.phrases = phrases(language)

    def __call__(self, key: str, /, **values: object) -> Text:
        """A phrase, filled in. With `n=1` it is the one under KEY_one, if there is one.

        Values are never read as markup. In the phrase itself, backticks mark what the user can
        type, which is shown in bold, or in quotes in plain output.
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

    def series(self, items: Iterable[Text | str], conjunction: str = "and") -> Text:
        """Join items as "a, b and c"."""
        texts = [item if isinstance(item, Text) else Text(inert(item)) for item in items]
        if len(texts) < 2:
            return Text().join(texts)
        word = self.phrases[f"word.{conjunction}"]
        return Text.assemble(Text(", ").join(texts[:-1]), f" {word} ", texts[-1])

    def some_of(self, items: Sequence[Text | str], most: int, conjunction: str = "and") -> Text:
        """Join at most `most` items, as "a, b and others"."""
        others = [self("word.others")] if len(items) > most else []
        return self.series([*items[:most], *others], conjunction)

    def time(self, seconds: float, units: int = 2) -> Text:
        """A length of time in its largest units."""
        rest, parts = ceil(seconds), list[Text]()
        for unit, length in _UNITS.items():
            n, rest = divmod(rest, length)
            if n or parts:
                parts.append(self(f"time.{unit}", n=n) if n else Text())
        return self.series(filter(None, parts[:units])) or self("time.seconds", n=0)


def local_language() -> str:
    """The user's language if we speak it, else English."""
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    try:
        wanted = next(filter(None, names), None) or locale.getlocale()[0] or ""
    except ValueError:
        wanted = ""
    # LANGUAGE may list several. We take two letters of each, since Windows says Italian_Italy.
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
