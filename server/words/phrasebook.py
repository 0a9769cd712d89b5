"""One language's phrases, and the filling in of their fields."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from protocol.wording import Part
from protocol.words import LANGUAGES, phrases, read_phrases

Sentence = list[str | Part]
Value = str | Part | Sentence

_FIELD = re.compile(r"\{(\w+)\}")


class Phrasebook:
    def __init__(self, language: str) -> None:
        self.language = language
        own = read_phrases(files(__package__).joinpath(language).iterdir())
        self.phrases = phrases(language, None) | own

    def text(self, key: str, /, **values: str | int) -> str:
        """A phrase, filled in. With `n=1` it is the one under KEY_one, if there is one."""
        if values.get("n") == 1 and f"{key}_one" in self.phrases:
            key += "_one"
        return self.phrases[key].format_map(values)

    def say(self, key: str, /, **values: Value) -> Sentence:
        """A phrase, filled in with parts that a client can style."""
        return fill(self.phrases[key], values)

    def series(self, items: Sequence[str | Part]) -> Sentence:
        """The items as in "a, b and c"."""
        joined: Sentence = [piece for item in items for piece in (", ", item)][1:]
        if len(items) > 1:
            joined[-2] = f" {self.phrases['word.and']} "
        return joined


phrasebook = cache(Phrasebook)


def choose_language(tag: str) -> str:
    """The language for a tag such as `it-CH`: English, unless we speak the one that it names."""
    language = re.split("[-_]", tag)[0].lower()
    return language if language in LANGUAGES else "en"


def fill(phrase: str, values: Mapping[str, Value]) -> Sentence:
    """Only the phrase is searched for fields, so a player may be called `{name}`."""
    sentence: Sentence = []
    for index, text in enumerate(_split_at_fields(phrase)):
        value = values[text] if index % 2 else text
        for piece in value if isinstance(value, list) else (value,):
            if isinstance(piece, str) and sentence and isinstance(sentence[-1], str):
                sentence[-1] += piece
            elif piece:
                sentence.append(piece)
    return sentence


def plain(sentence: Sentence) -> str:
    return "".join([piece if isinstance(piece, str) else piece["text"] for piece in sentence])


def fields(phrase: str) -> list[str]:
    return _split_at_fields(phrase)[1::2]


@cache
def _split_at_fields(phrase: str) -> list[str]:
    """Literal text at the even indices, and the names of fields at the odd ones."""
    return _FIELD.split(phrase)
