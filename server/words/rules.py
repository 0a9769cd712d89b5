"""The rules in brief, as they are at one table."""

from typing import Any

from protocol.house_rules import DRAFT, HouseRules
from protocol.parsing import ACTION_KINDS
from protocol.wording import Topic
from server.game.state import MAX_LEVEL, RULES_VERSION
from server.words.phrasebook import Phrasebook, Value, fill, phrasebook, plain

_TOPICS = ("outline", "moves", "theft", "end")


def topics(rules: HouseRules, language: str, version: int = RULES_VERSION) -> list[Topic]:
    book = phrasebook(language)
    values: dict[str, Value] = {
        kind: {"text": book.text(f"verb.{kind}"), "move": kind} for kind in ACTION_KINDS
    }
    values["count"] = book.text("count.cards", n=rules["cards_to_end"])
    values["stir"] = book.text("word.stir_v1" if version == 1 else "word.stir")
    changed = {
        "usual": min(rules["safe_levels"]) == MAX_LEVEL,
        "stealing": rules["abilities"] > 0,
        "enough": rules["cards_to_end"] < DRAFT["cards_to_end"],
        "miss": rules["guess_hint"],
        "whose": rules != DRAFT,
    }
    for field, is_changed in changed.items():
        values[field] = book.say(f"house.{field}" if is_changed else f"draft.{field}", **values)
    return [
        {
            "name": name,
            "title": book.text(f"topic.{name}"),
            "paragraphs": [
                fill(line, values) for line in book.phrases[f"rules.{name}"].split("\n")
            ],
        }
        for name in _TOPICS
    ]


def differences(rules: HouseRules, language: str) -> list[str]:
    """A sentence for each house rule that differs from the draft."""
    return list(differences_by_key(rules, language).values())


def differences_by_key(rules: HouseRules, language: str) -> dict[str, str]:
    book, table = phrasebook(language), dict(rules)
    return {
        key: _difference(book, key, table[key])
        for key, draft in DRAFT.items()
        if table[key] != draft
    }


def _difference(book: Phrasebook, key: str, value: Any) -> str:
    if key != "safe_levels":
        return book.text(f"difference.{key}", n=value, count=book.text("count.cards", n=value))
    if len(set(value)) == 1:
        return book.text("difference.safe_levels_alike", n=value[0])
    return book.text(
        "difference.safe_levels", levels=plain(book.series([str(each) for each in value]))
    )
