"""A deck: its cards, and the look-ups that the rules need from it."""

from protocol.cards import Catalogue
from protocol.shuffle import starting_coin


class Deck:
    """Never changed once made, so tables share one, and caches use it as a key."""

    def __init__(self, cards: Catalogue) -> None:
        # Without a catalogue's `target` and `text`, which logs and replays do not keep.
        self.cards: Catalogue = {id_: card.copy() for id_, card in cards.items()}
        for card in self.cards.values():
            card.pop("target", None)
            card.pop("text", None)
        self.value = {id_: card["value"] for id_, card in cards.items()}
        self.effect = {id_: card["effect"] for id_, card in cards.items() if card["effect"]}
        self.coins, self.objects, self.equipment, self.traps = (
            frozenset(id_ for id_, card in cards.items() if card["kind"] == kind)
            for kind in ("coin", "object", "equipment", "trap")
        )
        self.starting_coin = starting_coin(cards)

    def worth(self, cards: list[str]) -> int:
        return sum(map(self.value.__getitem__, cards))
