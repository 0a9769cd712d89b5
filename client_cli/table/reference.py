"""What teaches the game at the table: `help`, `rules`, `card`, and a first game's hints."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from client_cli.choosing.typed import card_spellings, meanings
from client_cli.drawing.layout import labelled
from client_cli.drawing.naming import Naming
from client_cli.failures import UserError
from client_cli.words import Words
from protocol.actions import Offer
from protocol.wording import Topic

# Each hint with the kind of move that must be on offer, the most urgent first.
_HINTS = {
    "theft": "draw",
    "rekey": "rekey",
    "begin": "upgrade",
    "objects": "take",
    "stash": "stash",
    "rob_hinted": "rob",
    "sell": "sell",
    "rob": "rob",
    "examine": "examine",
    "board": "take",
    "train": "train",
    "typing": "take",
}


def help_lines(words: Words, commands: Iterable[str], width: int) -> list[Text]:
    rows = [(words(f"usage.{name}"), words(f"purpose.{name}")) for name in commands]
    table = [Text(": ").join(row) for row in rows] if words.plain else labelled(rows, width)
    return [words("help.moves"), *words("help.examples").split("\n"), *table]


def rules_by_topic(naming: Naming, topics: Sequence[Topic]) -> dict[tuple[str, str], list[Text]]:
    """The server's topics, plus one on this client's board symbols, by their name and title."""
    words = naming.words
    rules = {
        (topic["name"], topic["title"]): [naming.sentence(each) for each in topic["paragraphs"]]
        for topic in topics
    }
    failed = words("help.hinted" if naming.rules["guess_hint"] else "help.failed")
    return rules | {
        ("board", words.phrases["help.symbols"]): [*words("help.board").split("\n"), failed]
    }


def card_lines(naming: Naming, typed: str) -> list[Text]:
    """The cards that a name or a kind may mean; without a name, the whole deck in brief."""
    words = naming.words
    if not typed:
        counts = (naming.card(id_) + f" ×{card['copies']}" for id_, card in naming.cards.items())
        return [words("help.deck", cards=Text(", ").join(counts))]
    by_kind = {id_: words.phrases[f"kinds.{c['kind']}"].split() for id_, c in naming.cards.items()}
    if not (found := meanings(typed, card_spellings(naming)) or meanings(typed, by_kind)):
        options = words.series(map(naming.card_name, naming.cards), "or")
        raise UserError(words("mistake.no_card", typed=typed, options=options))
    return [describe_card(naming, id_) for id_ in found]


def describe_card(naming: Naming, id_: str) -> Text:
    card = naming.cards[id_]
    return naming.words(
        "help.card",
        card=naming.card(id_),
        n=card["copies"],
        kind=naming.words(f"kind.{card['kind']}"),
        effect=naming.effect(id_),
    )


class Hints:
    """One hint a turn, each once, when it first applies."""

    def __init__(self, naming: Naming, wanted: bool) -> None:
        self._naming, rules = naming, naming.rules
        inapplicable = {
            "begin": any(rules["safe_levels"]),
            "objects": rules["extra_cards"] > 0,
            "train": rules["abilities"] > 0,
            "rob": rules["guess_hint"],
            "rob_hinted": not rules["guess_hint"],
            "board": naming.words.plain,
        }
        self._left = {h: kind for h, kind in _HINTS.items() if wanted and not inapplicable.get(h)}
        self._cards = [id_ for id_ in naming.cards if wanted and naming.effect(id_)]

    def next(self, offers: list[Offer]) -> Text | None:
        hint = self._about_a_card(offers) or self._about_a_move(offers)
        return hint and self._naming.words("hint.line", hint=hint)

    def _about_a_card(self, offers: list[Offer]) -> Text | None:
        """Equipment when it can first be used, and a Trap when it can first be laid."""
        naming = self._naming
        for id_ in self._cards:
            kind = "stash" if naming.cards[id_]["kind"] == "trap" else "use"
            if any(o["kind"] == kind and id_ in o["options"].get("card", ()) for o in offers):
                self._cards.remove(id_)
                verb, card = naming.words(f"verb.{kind}"), naming.card_word(id_)
                return naming.words("hint.card", verb=verb, card=card, effect=naming.effect(id_))
        return None

    def _about_a_move(self, offers: list[Offer]) -> Text | None:
        kinds = {offer["kind"] for offer in offers}
        for hint, kind in self._left.items():
            if kind in kinds:
                del self._left[hint]
                return self._naming.words(f"hint.{hint}")
        return None
