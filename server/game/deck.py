"""A deck: its catalogue, and the look-ups that the rules need from it."""

from protocol.cards import Catalogue
from protocol.shuffle import starting_coin


class Deck:
    """Never changed once made, so tables share one, and caches use it as a key."""

    def __init__(self, cards: Catalogue) -> None:
        self.cards = cards
        self.value = {id_: card["value"] for id_, card in cards.items()}
        self.effect = {id_: card["effect"] for id_, card in cards.items() if card["effect"]}
        self.coins, self.objects, self.equipment, self.traps = (
            frozenset(id_ for id_, card in cards.items() if card["kind"] == kind)
            for kind in ("coin", "object", "equipment", "trap")
        )
        self.starting_coin = starting_coin(cards)

    def worth(self, cards: list[str]) -> int:
        return sum(map(self.value.__getitem__, cards))
