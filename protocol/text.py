"""The text that players choose: names, chat and table codes."""

import re
import unicodedata

MAX_NAME = 24
MAX_CHAT = 400

# No 0, O, 1, I, L or U: they are misread or misheard. 30 ** 8 codes is 39 bits.
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 8

# Embeddings, overrides and isolates, which reorder whatever follows them. Direction marks are
# allowed: they act only as a letter would, and keyboards for Arabic and Hebrew add them unasked.
_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Unicode calls these letters or symbols, but they draw nothing: Hangul fillers and blank Braille.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800")
# Marks that draw nothing either: the grapheme joiner and the variation selectors.
_SELECTOR = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def is_unsafe(char: str) -> bool:
    """Whether a character could break a line, move a cursor or reorder the text around it."""
    return char in _OVERRIDES or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")


def clean(text: str) -> str:
    """The text with its spaces tidied. Raises ValueError if it is unsafe or shows nothing."""
    if any(map(is_unsafe, text)):
        raise ValueError("must not hold control or direction-override characters")
    if all(char in _BLANKS or unicodedata.category(char)[0] in "CMZ" for char in text):
        raise ValueError("must hold something visible")
    return " ".join(text.split())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing or invisible characters."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(
        char
        for char in folded
        if char not in _BLANKS
        and unicodedata.category(char) not in ("Cf", "Zs")
        and not _SELECTOR.match(char)
    )


def normal_code(code: str) -> str:
    """A table's code as it is stored: in capitals, without spaces or hyphens."""
    return "".join(code.upper().replace("-", " ").split())


def is_code(code: str) -> bool:
    """Whether any table could have this code, given in its normal form."""
    return len(code) == CODE_LENGTH and all(char in CODE_ALPHABET for char in code)
