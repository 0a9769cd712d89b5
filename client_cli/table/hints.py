"""A first game's hints: one a turn, each once, when it first applies."""

from rich.text import Text

from client_cli.words import Words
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
    ("use", "use"),
    ("board", "take"),
    ("train", "train"),
    ("typing", "take"),
    ("traps", "stash"),
)


class Hints:
    def __init__(self, words: Words, wanted: bool) -> None:
        self._words = words
        self._left = dict(_HINTS) if wanted else {}
        if words.plain:
            self._left.pop("board", None)

    def next(self, offers: list[Offer]) -> Text | None:
        kinds = {offer["kind"] for offer in offers}
        for hint, kind in self._left.items():
            if kind in kinds:
                del self._left[hint]
                return self._words("hint.line", hint=self._words(f"hint.{hint}"))
        return None
