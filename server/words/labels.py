"""Labels for offers, from which a client can ask for any move without knowing its kind."""

from typing import Any

from protocol.actions import Offer
from protocol.cards import Colour
from protocol.views import View
from protocol.wording import Question
from server.game.deduction import fitting, matching
from server.game.effects import EQUIPMENT
from server.words.cards import card_label
from server.words.naming import Naming

_ORDER = ("card", "seat", "safe", "position", "colour", "cubes", "pay", "coins")
# By a card's target, the fields of its `use` that have one value and mean nothing.
_UNASKED = {"rival": ("safe",), "own_safe": ("seat",), "self": ("seat", "safe")}


def labelled(naming: Naming, view: View, offer: Offer) -> Offer:
    kind, options = offer["kind"], offer["options"]
    unasked: tuple[str, ...] = ()
    if kind == "use":
        unasked = _UNASKED.get(EQUIPMENT[naming.deck.effect[options["card"][0]]].target, ())
    return {
        **offer,
        "label": naming.book.phrases[f"offer.{kind}"],
        "questions": [
            _question(naming, view, offer, field)
            for field in _ORDER
            if field in options and field not in unasked
        ],
    }


def _question(naming: Naming, view: View, offer: Offer, field: str) -> Question:
    phrases, options = naming.book.phrases, offer["options"]
    question: Question = {
        "field": field,
        "label": phrases.get(f"question.{offer['kind']}_{field}") or phrases[f"question.{field}"],
        "values": [_answer(naming, field, value) for value in options[field]],
    }
    if field == "cubes" and (owner := options.get("seat", [naming.reader])[0]) != naming.reader:
        question["label"] = phrases["question.guess"]
        question["chances"] = [
            _chances(options["cubes"], fitting(view, owner, safe)) for safe in options["safe"]
        ]
    return question


def _answer(naming: Naming, field: str, value: Any) -> str:
    match field:
        case "cubes":
            return naming.cubes(value)["text"]
        case "colour":
            return naming.colour(value)["text"]
        case "card":
            return card_label(naming.book, naming.deck.cards[value])
        case "seat":
            return naming.names[int(value)]
        case "pay" | "coins":
            return naming.book.text(f"answer.{field}", coins=naming.coins(value))
    return naming.book.text(f"answer.{field}", n=value + 1)


def _chances(guesses: list[list[Colour | None]], left: int) -> list[int]:
    """In percent. At most 27 combinations are left, so no chance is rounded to 0 or to 100."""
    each = 100 / left.bit_count()
    return [round(each * (left & matching(len(guess), *guess)).bit_count()) for guess in guesses]
