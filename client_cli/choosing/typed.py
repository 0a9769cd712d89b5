"""A move in one line, such as `rob anna 1 red green`."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import name_value
from client_cli.drawing.naming import Naming
from client_cli.failures import UserError
from client_cli.words import Words, fold
from protocol.cards import COLOURS, Colour
from protocol.text import name_key
from protocol.words import LANGUAGES, phrases

Meaning = TypeVar("Meaning")

_MOST_LISTED = 9


class NotOffered(UserError):
    """A line names something real that is not on offer. `move` is all that it had named by then."""

    def __init__(self, text: Text, move: dict[str, Any]) -> None:
        super().__init__(text)
        self.move = move


def split(line: str) -> list[str]:
    return [word for word in re.split(r"[\s,]+", line) if fold(word)]


def meanings(typed: str, spellings: Mapping[Meaning, Iterable[str]]) -> list[Meaning]:
    """What `typed` may mean: exact matches, or else matches without accents, or else by prefix."""
    tests: list[Callable[[str], bool]] = [
        lambda spelling: name_key(spelling) == name_key(typed),
        lambda spelling: fold(spelling) == fold(typed),
        lambda spelling: fold(spelling).startswith(fold(typed)),
    ]
    for fits in tests if fold(typed) else ():
        if found := [meaning for meaning, spelt in spellings.items() if any(map(fits, spelt))]:
            return found
    return []


def keywords(words: Words, section: str, names: Iterable[str], typed: str) -> list[str]:
    """Which of `names` a typed word means. Another language's word counts only if typed in full."""
    keys = {name: f"{section}.{name}" for name in names}
    return meanings(typed, {n: [words.phrases.get(key, n)] for n, key in keys.items()}) or [
        name
        for name, key in keys.items()
        if any(fold(typed) == fold(phrases(other).get(key, name)) for other in LANGUAGES)
    ]


def card_spellings(naming: Naming) -> dict[str, list[str]]:
    spellings = {}
    for id_, card in naming.cards.items():
        name = naming.card_name(id_)
        spellings[id_] = [name, id_, naming.card(id_).plain, *card.get("names", {}).values()]
        if card["kind"] == "coin":
            spellings[id_] += [str(card["value"]), f"{name.split(' ')[0]} {card['value']}"]
        else:
            spellings[id_] += [*name.split()[1:], *id_.split("-")[1:]]
    return spellings


def follow(naming: Naming, choice: Choice, typed: list[str]) -> Choice:
    """Settle as many fields as these words name."""
    while typed:
        if choice.field is None:
            raise UserError(naming.words("mistake.extra", typed=" ".join(typed)))
        if _is_filler(naming, choice.field, typed):
            typed = typed[1:]
            continue
        value, used = _read(naming, choice, typed)
        choice, typed = choice.pick(value), typed[used:]
    return choice


def completions(naming: Naming, choice: Choice) -> list[str]:
    """The words that may come next."""
    match choice.field:
        case "card":
            return [naming.card_word(card) for card in choice.values]
        case "seat":
            return [naming.name(seat).plain.replace(" ", "-") for seat in choice.values]
        case "safe" | "position":
            return [str(index + 1) for index in choice.values]
        case "colour":
            return [naming.colour(colour).plain for colour in choice.values]
        case "cubes":
            cubes = dict.fromkeys(cube for cubes in choice.values for cube in cubes)
            return [naming.colour(cube).plain for cube in cubes]
        case "pay" | "coins":
            return [naming.sum_of(coins) for coins in choice.values]
    return []


def _is_filler(naming: Naming, field: str, typed: list[str]) -> bool:
    """Whether the first word only leads up to the value, as in `the crown` or `in safe 2`."""
    if len(typed) < 2 or (field == "card" and typed[1].isdecimal()):  # `a 1` is an Alarm, safe 1
        return False
    return fold(typed[0]) in naming.words.phrases.get(f"filler.{field}", "").split()


def _read(naming: Naming, choice: Choice, typed: list[str]) -> tuple[Any, int]:
    """The next field's value, and how many words named it."""
    field, values, word = choice.field or "", choice.values, typed[0]
    found: list[Any]
    used = 1
    if field in ("card", "seat"):
        found, used = _read_name(naming, choice, typed)
    elif field in ("safe", "position"):
        found = [index for index in range(3) if str(index + 1) == fold(word)]
    elif field == "colour":
        found = keywords(naming.words, "colour", COLOURS, word)
    elif field == "cubes":
        found, used = [_read_cubes(naming, typed)], len(typed)
    elif field in ("pay", "coins"):
        amounts, used = sorted(" ".join(typed).replace("+", " ").split()), len(typed)
        found = [coins for coins in values if sorted(naming.sum_of(coins).split("+")) == amounts]
    else:
        found = [value for value in values if fold(str(value)) == fold(word)]
    if len(found) == 1 and found[0] in values:
        return found[0], used
    # A field with one option may be left out, unless the word looks like a wrong value for it.
    numeric = word.isdecimal()
    omitted = numeric if field == "seat" else field in ("safe", "position") and not numeric
    if omitted and len(values) == 1:
        return values[0], 0
    said = " ".join(typed[:used])
    key, listed = ("ambiguous", found) if len(found) > 1 else ("not_offered", values)
    options = [name_value(naming, field, value) for value in listed]
    if field == "cubes" and len(found[0]) != len(values[0]):
        raise UserError(naming.words("mistake.cube_count", n=len(values[0]), example=options[0]))
    if field == "cubes" and None in values[0] and sum(not cube for cube in found[0]) != 1:
        raise UserError(naming.words("mistake.free_position", example=naming.spelt(values[0])))
    key = "cubes_lacking" if field == "cubes" else key
    some = naming.words.some_of(options, _MOST_LISTED, "or")
    text = naming.words(f"mistake.{key}", typed=said, options=some)
    if len(found) == 1 and field != "cubes":
        raise NotOffered(text, choice.chosen | {field: found[0]})
    raise UserError(text)


def _read_name(naming: Naming, choice: Choice, typed: list[str]) -> tuple[list[Any], int]:
    """Names may have spaces in them: the longest run of words that means something wins."""
    spellings: Mapping[Any, list[str]] = card_spellings(naming)
    if choice.field == "seat":
        seats = [seat for seat in naming.names if seat != naming.me or seat in choice.values]
        spellings = {seat: [naming.names[seat]] for seat in seats}
    for used in range(len(typed), 0, -1):
        found = meanings("".join(typed[:used]), spellings)
        if used > 1 and typed[used - 1].isdecimal():
            found = [each for each in found if _owns_number(naming, choice, each, typed, used)]
        if found:
            # Of several cards that fit, we take the one on offer. Among rivals we never guess.
            offered = [each for each in found if each in choice.values]
            return found if choice.field == "seat" or len(found) == 1 else offered, used
    return [], 1


def _owns_number(naming: Naming, choice: Choice, named: Any, typed: list[str], used: int) -> bool:
    """Whether the last word used is part of the name. In `stash crown 2` it is a safe."""
    number = typed[used - 1]
    if choice.field == "seat":
        return naming.names[named].split()[-1] == number
    card = naming.cards[named]
    safe_is_due = choice.chosen["kind"] == "stash" and used == len(typed)
    if safe_is_due and card["kind"] != "coin" and number in ("1", "2", "3"):
        return False
    return number in naming.card(named).plain.split()


def _read_cubes(naming: Naming, typed: list[str]) -> list[Colour | None]:
    """Read a combination typed as `red green`, `r g` or `rg`."""

    def cube(word: str) -> list[Any]:
        if word in ("*", "?", "_"):
            return [None]
        names = keywords(naming.words, "colour", (*COLOURS, "any"), word)
        return [None if name == "any" else name for name in names]

    cubes = []
    for word in typed:
        parts = [cube(word)] if cube(word) else [cube(letter) for letter in word]
        if any(len(part) != 1 for part in parts):
            colours = naming.words.series(map(naming.colour, COLOURS), "or")
            raise UserError(naming.words("mistake.colour", typed=word, options=colours))
        cubes += [part[0] for part in parts]
    return cubes
