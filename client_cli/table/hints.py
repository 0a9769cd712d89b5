"""A first game's hints: one a turn, each once, when it first applies."""

from rich.text import Text

from client_cli.drawing.naming import Naming
from protocol.actions import Offer

# (hint, the kind of move that must be on offer), the most urgent first.
_HINTS = (
    ("theft", "draw"),
    ("rekey", "rekey"),
    ("begin", "upgrade"),
    ("objects", "take"),
    ("stash", "stash"),
    ("sell", "sell"),
    ("rob", "rob"),
    ("examine", "examine"),
    ("board", "take"),
    ("train", "train"),
    ("typing", "take"),
)


class Hints:
    def __init__(self, naming: Naming, wanted: bool) -> None:
        self._naming = naming
        self._left = dict(_HINTS) if wanted else {}
        self._cards = [id_ for id_ in naming.cards if wanted and naming.effect(id_)]
        if naming.words.plain:
            self._left.pop("board", None)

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
                card, effect = naming.card_word(id_), naming.effect(id_)
                return naming.words(
                    "hint.card", verb=naming.words(f"verb.{kind}"), card=card, effect=effect
                )
        return None

    def _about_a_move(self, offers: list[Offer]) -> Text | None:
        kinds = {offer["kind"] for offer in offers}
        for hint, kind in self._left.items():
            if kind in kinds:
                del self._left[hint]
                return self._naming.words(f"hint.{hint}")
        return None
