"""Decks as TOML files, read the way people save them. docs/decks.md describes the format."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar, cast

from protocol.cards import Card, CardKind, Catalogue
from protocol.house_rules import DRAFT, HouseRules
from server.game.deck import CUSTOM, Deck
from server.game.deck_limits import DeckError as DeckError
from server.game.deck_limits import (
    check_card,
    check_deck,
    check_offer_size,
    place_of,
    printable,
    unknown,
)

BUILT_IN = ("standard", "quick", "classic")
DECK_VERSION = 1
MAX_BYTES = 50_000
# The TOML parser's work grows with the square of a dotted key's parts. A deck needs four at most.
MAX_LINE = 1_000
_DEEP_KEY = re.compile(r"""[\s\[]*(?:(?:[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')\s*\.\s*){6}""")

_Value = TypeVar("_Value", int, str)


def parse_deck(data: bytes, name: str = CUSTOM) -> Deck:
    """Raises DeckError, and nothing else."""
    top = _folded(_toml(_text(data)), "the file")
    # First, as a later version may have keys that this one does not know.
    if (version := _field(top, "version", "the file", DECK_VERSION)) != DECK_VERSION:
        raise DeckError(f"version is {version}, and this ladri reads only version {DECK_VERSION}")
    _check_keys(top, "the file", ("version", "rules", "cards"))
    house_rules = _house_rules(top.get("rules", {}))
    rules_only = "rules" in top and "cards" not in top
    cards = built_in("standard").cards if rules_only else _cards(top.get("cards"))
    check_deck(cards, house_rules)
    return Deck(cards, house_rules, name)


def custom(text: str) -> Deck:
    """A deck that a client has sent to the server. Raises DeckError, and nothing else."""
    deck = parse_deck(text.encode(errors="replace"))
    check_offer_size(deck.cards)
    return deck


def with_rules(deck: Deck, changes: Mapping[str, object]) -> Deck:
    """The deck with some of its house rules changed. Raises DeckError."""
    house_rules = _house_rules({**deck.house_rules, **changes})
    check_deck(deck.cards, house_rules)
    return Deck(deck.cards, house_rules, name_of(deck.cards, house_rules))


def as_text(deck: Deck) -> str:
    """A short deck file with the same cards and rules."""
    rules = [f"{key}={_inline(value)}" for key, value in deck.house_rules.items()]
    cards = [f"{id_}={_inline(card)}" for id_, card in deck.cards.items()]
    return "\n".join([f"version={DECK_VERSION}", "[rules]", *rules, "[cards]", *cards])


def built_in_file(name: str) -> bytes:
    return files("server.game").joinpath("decks", f"{name}.toml").read_bytes()


@cache
def built_in(name: str) -> Deck:
    return parse_deck(built_in_file(name), name)


def name_of(cards: Catalogue, house_rules: HouseRules = DRAFT) -> str:
    """The built-in deck that this is, or `custom`. It may lack the translations, as in 1.1.0."""
    cards = Deck(cards).cards
    for deck in map(built_in, BUILT_IN):
        completed = {id_: {**deck.cards.get(id_, card), **card} for id_, card in cards.items()}
        if (completed, house_rules) == (deck.cards, deck.house_rules):
            return deck.name
    return CUSTOM


def name_or_text(deck: Deck | None) -> tuple[str | None, str | None]:
    """The `deck` and `deck_text` that ask a server for this deck or, with None, for its own."""
    if deck is None:
        return None, None
    name = name_of(deck.cards, deck.house_rules)
    return (None, as_text(deck)) if name == CUSTOM else (name, None)


def _inline(value: object) -> str:
    """TOML writes numbers, truth values, lists and text as JSON does."""
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return "{" + ",".join(f"{key}={_inline(each)}" for key, each in value.items() if each) + "}"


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
        if _DEEP_KEY.match(line):
            raise DeckError(f"line {number} has a key with too many dots: {printable(line)}")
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


def _house_rules(table: object) -> HouseRules:
    place = "[rules]"
    if not isinstance(table, dict):
        raise DeckError("rules must be a table; begin it with the line [rules]")
    fields = _folded(table, place)
    _check_keys(fields, place, DRAFT)
    levels = fields.get("safe_levels", DRAFT["safe_levels"])
    if not isinstance(levels, list | tuple) or any(type(level) is not int for level in levels):
        raise DeckError(f"{place}: safe_levels must be a list of whole numbers, such as [3, 2, 0]")
    if not isinstance(hint := fields.get("guess_hint", DRAFT["guess_hint"]), bool):
        raise DeckError(f"{place}: guess_hint must be true or false, without quotes")
    return {
        "safe_levels": list(levels),
        "abilities": _field(fields, "abilities", place, DRAFT["abilities"]),
        "extra_cards": _field(fields, "extra_cards", place, DRAFT["extra_cards"]),
        "cards_to_end": _field(fields, "cards_to_end", place, DRAFT["cards_to_end"]),
        "guess_hint": hint,
    }


def _cards(tables: object) -> Catalogue:
    if not tables:
        raise DeckError("the file has no cards; `ladri deck` prints a deck to start from")
    cards = {}
    for id_, table in _folded(tables, "[cards]").items():
        card = _card(id_, table)
        # No copies is the quick way to leave a card out. It must still be well formed.
        check_card(id_, {**card, "copies": card["copies"] or 1})
        if card["copies"]:
            cards[id_] = card
    return cards


def _card(id_: str, table: object) -> Card:
    place = place_of(id_)
    fields = _folded(table, place)
    _check_keys(fields, place, ("name", "names", "kind", "value", "copies", "effect"))
    for key in ("kind", "copies"):
        if key not in fields:
            raise DeckError(f"{place}: {key} is missing")
    names = fields.get("names", {})
    if isinstance(fields.get("name"), dict) or not isinstance(names, dict):
        raise DeckError(f'{place}: write name = "Ring", and under it names.it = "Anello"')
    card: Card = {
        "kind": cast(CardKind, _word(_field(fields, "kind", place, ""))),
        "name": _tidied(_field(fields, "name", place, id_)),
        "value": _field(fields, "value", place, 0),
        "copies": _field(fields, "copies", place, 0),
        "effect": _word(_field(fields, "effect", place, "")) or None,
    }
    if names := _folded(names, f"{place}: names"):
        card["names"] = {key: _tidied(_field(names, key, f"{place}: names", "")) for key in names}
    return card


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
            if key in DRAFT:
                raise DeckError(f"{place}: {key} is a house rule; put it under a line [rules]")
            raise DeckError(f"{place}: {unknown('key', key, known)}")


def _field(table: dict[str, Any], key: str, place: str, default: _Value) -> _Value:
    """The value, which must be of the default's type."""
    value = table.get(key, default)
    if isinstance(default, str):
        if not isinstance(value, str):
            raise DeckError(f"{place}: {printable(key)} must be text in quotes")
        return value
    if type(value) is not int or value < 0:
        raise DeckError(f"{place}: {key} must be a whole number, 0 or more, without quotes")
    return value


def _tidied(name: str) -> str:
    return " ".join(filter(None, name.split(" ")))


def _word(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())
