"""A deck: its cards, its house rules, and the look-ups that the rules need from it."""

from protocol.cards import Catalogue
from protocol.house_rules import DRAFT, HouseRules
from protocol.shuffle import starting_coin

CUSTOM = "custom"  # the name of a deck that is not built in, and came with none

CoinValues = frozenset[tuple[str, int]]  # each Coin's id and value


class Deck:
    """Never changed once made, so tables share one, and caches use it as a key."""

    def __init__(
        self, cards: Catalogue, house_rules: HouseRules = DRAFT, name: str = CUSTOM
    ) -> None:
        self.house_rules, self.name = house_rules, name
        # Without the words that a catalogue adds, which logs and replays do not keep.
        self.cards: Catalogue = {id_: card.copy() for id_, card in cards.items()}
        for card in self.cards.values():
            card.pop("target", None)
            card.pop("text", None)
            card.pop("brief", None)
        self.value = {id_: card["value"] for id_, card in cards.items()}
        self.effect = {id_: card["effect"] for id_, card in cards.items() if card["effect"]}
        self.coins, self.objects, self.equipment, self.traps = (
            frozenset(id_ for id_, card in cards.items() if card["kind"] == kind)
            for kind in ("coin", "object", "equipment", "trap")
        )
        self.coin_values: CoinValues = frozenset((id_, self.value[id_]) for id_ in self.coins)
        self.starting_coin = starting_coin(cards)

    def worth(self, cards: list[str]) -> int:
        return sum(map(self.value.__getitem__, cards))
