"""Labels for offers, from which a client can ask for any move without knowing its kind."""

from functools import lru_cache
from typing import Any

from protocol.actions import Offer
from protocol.cards import Colour
from protocol.views import View
from protocol.wording import Question
from server.game.deck import CUSTOM, Deck
from server.game.deduction import fitting, matching
from server.game.effects import EQUIPMENT
from server.words.cards import card_label
from server.words.naming import Naming
from server.words.phrasebook import Phrasebook

_ORDER = ("card", "seat", "safe", "position", "colour", "cubes", "pay", "coins")
_LISTS = ("cubes", "pay", "coins")  # fields whose options become tuples, to be keys of the cache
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
    book, options = naming.book, offer["options"]
    label = (
        book.phrases.get(f"question.{offer['kind']}_{field}") or book.phrases[f"question.{field}"]
    )
    if field == "seat":
        return {"field": field, "label": label, "values": [naming.names[s] for s in options[field]]}
    values = tuple(map(tuple, options[field]) if field in _LISTS else options[field])
    # The cache would keep a stranger's deck in memory after its table has gone.
    answers = _answers if naming.deck.name == CUSTOM else _cached_answers
    question: Question = {
        "field": field,
        "label": label,
        "values": answers(book, naming.deck, field, values),
    }
    if field == "cubes" and (owner := options.get("seat", [naming.reader])[0]) != naming.reader:
        question["label"] = book.phrases["question.guess"]
        question["chances"] = [
            _chances(values, fitting(view, owner, safe)) for safe in options["safe"]
        ]
    return question


def _answers(book: Phrasebook, deck: Deck, field: str, values: tuple[Any, ...]) -> list[str]:
    naming = Naming(book, deck)
    match field:
        case "cubes":
            return [naming.cubes(cubes)["text"] for cubes in values]
        case "colour":
            return [naming.colour(colour)["text"] for colour in values]
        case "card":
            return [card_label(book, deck.cards[card]) for card in values]
        case "pay" | "coins":
            return [book.text(f"answer.{field}", coins=naming.coins(ids)["text"]) for ids in values]
    return [book.text(f"answer.{field}", n=index + 1) for index in values]


_cached_answers = lru_cache(maxsize=2048)(_answers)


@lru_cache(maxsize=1024)
def _chances(guesses: tuple[tuple[Colour | None, ...], ...], left: int) -> list[int]:
    """Each guess's chance in percent. `left` has a bit for each combination still possible.

    There are at most 27, so no chance is rounded to 0 or to 100.
    """
    each = 100 / left.bit_count()
    return [round(each * (left & matching(len(guess), *guess)).bit_count()) for guess in guesses]
