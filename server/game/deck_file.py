"""Decks as TOML files, read the way people save them. docs/decks.md describes the format."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar, cast

from protocol.cards import Card, CardKind
from server.game.deck import Deck
from server.game.deck_limits import (
    DeckError,
    check_card,
    check_cards,
    place_of,
    printable,
    unknown,
)

__all__ = ["DeckError", "built_in_deck", "check_cards", "parse_deck", "standard_deck"]

DECK_VERSION = 1
MAX_BYTES = 50_000
MAX_LINE = 1_000  # the parser's work grows with the square of a dotted key's length

_Value = TypeVar("_Value", int, str)


def parse_deck(data: bytes) -> Deck:
    """Raises DeckError, and nothing else."""
    top = _folded(_toml(_text(data)), "the file")
    # First, as a later version may have keys that this one does not know.
    if (version := _field(top, "version", "the file", DECK_VERSION)) != DECK_VERSION:
        raise DeckError(f"version is {version}, and this ladri reads only version {DECK_VERSION}")
    _check_keys(top, "the file", ("version", "cards"))
    if not top.get("cards"):
        raise DeckError("the file has no cards; `ladri deck` prints a deck to start from")
    cards = {}
    for id_, table in _folded(top["cards"], "[cards]").items():
        card = _card(id_, table)
        # No copies is the quick way to leave a card out. It must still be well formed.
        check_card(id_, {**card, "copies": card["copies"] or 1})
        if card["copies"]:
            cards[id_] = card
    check_cards(cards)
    return Deck(cards)


def built_in_file(name: str) -> bytes:
    return files("server.game").joinpath("decks", f"{name}.toml").read_bytes()


@cache
def built_in_deck(name: str) -> Deck:
    return parse_deck(built_in_file(name))


def standard_deck() -> Deck:
    return built_in_deck("standard")


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise DeckError(f"the file is too large; the limit is {MAX_BYTES:,} bytes")
    # UTF-8, -16 or -32, with or without a BOM: a deck begins with ASCII, just as JSON does.
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise DeckError(f"line {line}: this is not Unicode text; save the file as UTF-8") from None
    text = text.lstrip("\ufeff").replace("\xa0", " ")  # no-break spaces come from web pages
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))


def _toml(text: str) -> dict[str, Any]:
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise DeckError(f"line {number} is too long; the limit is {MAX_LINE:,} characters")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise DeckError("the file nests brackets too deeply") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else len(lines)
        line = lines[number - 1].strip()
        hint = '; use straight quotes (")' if re.search("[“”‘’]", line) else ""
        raise DeckError(
            f"line {number} is not valid TOML: {printable(cause, 80)}{hint}: {printable(line)}"
        ) from None


def _card(id_: str, table: object) -> Card:
    place = place_of(id_)
    fields = _folded(table, place)
    _check_keys(fields, place, ("name", "kind", "value", "copies", "effect"))
    for key in ("kind", "copies"):
        if key not in fields:
            raise DeckError(f"{place}: {key} is missing")
    return {
        "kind": cast(CardKind, _word(_field(fields, "kind", place, ""))),
        "name": " ".join(filter(None, _field(fields, "name", place, id_).split(" "))),
        "value": _field(fields, "value", place, 0),
        "copies": _field(fields, "copies", place, 0),
        "effect": _word(_field(fields, "effect", place, "")) or None,
    }


def _folded(table: object, place: str) -> dict[str, Any]:
    """A table with its keys in lower case."""
    if not isinstance(table, dict):
        raise DeckError(f"{place} must be a table; begin each card with a line like [cards.ring]")
    folded: dict[str, Any] = {}
    for key, value in table.items():
        key = key.lower()
        if key not in folded:
            folded[key] = value
        elif key == "cards" and isinstance(value, dict):
            # [Cards.ring] after [cards.watch].
            earlier = _folded(folded[key], "[cards]")
            if twice := earlier.keys() & value.keys():
                raise DeckError(f'[cards]: "{printable(min(twice))}" is there twice')
            folded[key] = earlier | value
        else:
            raise DeckError(f'{place}: "{printable(key)}" is there twice')
    return folded


def _check_keys(table: dict[str, Any], place: str, known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise DeckError(f"{place}: {unknown('key', key, known)}")


def _field(table: dict[str, Any], key: str, place: str, default: _Value) -> _Value:
    """The value, which must be of the default's type."""
    value = table.get(key, default)
    if isinstance(default, str):
        if not isinstance(value, str):
            raise DeckError(f"{place}: {key} must be text in quotes")
        return value
    if type(value) is not int or value < 0:
        raise DeckError(f"{place}: {key} must be a whole number, 0 or more, without quotes")
    return value


def _word(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())
