"""What to call the people, cards and cubes of one table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rich.text import Text

from client_cli.words import Words, inert
from protocol.cards import COLOURS, Catalogue, Colour
from protocol.house_rules import HouseRules
from protocol.views import Abilities
from protocol.wording import Part

# Cubes bring their own background, so that they read the same on light and dark terminals.
_CUBE_STYLES = {
    "red": "bright_white on red",
    "green": "black on green",
    "yellow": "black on yellow",
}
_MOST_COINS_LISTED = 4
# Of a terminal's eight basic colours, only magenta and red can be read on both white and black.
_KIND_STYLES = {"equipment": "italic", "trap": "magenta"}


@dataclass
class Naming:
    words: Words
    cards: Catalogue
    rules: HouseRules
    names: dict[int, str] = field(default_factory=dict)
    me: int | None = None

    def name(self, seat: int) -> Text:
        return Text.assemble((inert(self.names.get(seat, f"#{seat + 1}")), "bold"))

    def safe(self, owner: int, safe: int) -> Text:
        key = "word.your_safe" if owner == self.me else "word.their_safe"
        return self.words(key, name=self.name(owner), safe=safe + 1)

    def sentence(self, parts: Sequence[str | Part]) -> Text:
        """One of the server's sentences, with its names, cards and cubes in their styles."""
        return Text().join(map(self._part, parts))

    def _part(self, part: str | Part) -> Text:
        if isinstance(part, str):
            return Text(inert(part))
        if "move" in part:
            return self.words("word.typed", word=part["text"])
        if "cubes" in part:
            return self.spelt(part["cubes"])
        if "abilities" in part:
            return self.abilities(part["abilities"])
        style = "bold" if "seat" in part else _CUBE_STYLES.get(part.get("colour", ""), "")
        if "card" in part:
            style = _KIND_STYLES.get(self.cards[part["card"]]["kind"], "")
        return Text.assemble((inert(part["text"]), style))

    def card_name(self, id_: str) -> str:
        return inert(self.cards[id_]["name"])

    def card(self, id_: str) -> Text:
        """The name with the value, unless the name says it."""
        name, card = self.card_name(id_), self.cards[id_]
        if card["value"] and not name.endswith(f" {card['value']}"):
            name += f" {card['value']}"
        return Text.assemble((name, _KIND_STYLES.get(card["kind"], "")))

    def effect(self, id_: str) -> Text:
        """What a card does; nothing for a Coin or an Object."""
        return Text(inert(self.cards[id_].get("text", {}).get(self.words.language, "")))

    def brief(self, id_: str) -> Text:
        """What a card does, in a few words and in brackets."""
        return Text(inert(f"({brief})") if (brief := self.cards[id_].get("brief")) else "")

    def card_word(self, id_: str) -> str:
        """A card's name as one word to type."""
        return self.card_name(id_).lower().replace(" ", "-")

    def worth(self, ids: Iterable[str]) -> int:
        return sum(self.cards[id_]["value"] for id_ in ids)

    def sum_of(self, ids: Iterable[str]) -> str:
        """Coins as they are typed: 1+1+3."""
        return "+".join(map(str, sorted(self.cards[id_]["value"] for id_ in ids)))

    def coins(self, ids: Sequence[str]) -> str:
        """A few Coins as 1+1+3; many as their total, and then how many there are of each value."""
        if len(ids) <= _MOST_COINS_LISTED:
            return self.sum_of(ids)
        counts = sorted(Counter(self.cards[id_]["value"] for id_ in ids).items())
        parts = "+".join(f"{n}×{value}" if n > 1 else str(value) for value, n in counts)
        return f"{self.worth(ids)} ({parts})"

    def pile(self, ids: Sequence[str]) -> Text:
        """Cards in their order."""
        return Text(", ").join(map(self.card, ids)) or self.words("word.nothing")

    def hand(self, ids: Sequence[str]) -> Text:
        """Cards grouped: the Coins, then the rest from the most valuable."""
        coins = [id_ for id_ in ids if self.cards[id_]["kind"] == "coin"]
        parts = [self.words("word.coins", coins=self.coins(coins))] if coins else []
        rest = Counter(id_ for id_ in ids if id_ not in coins)
        for id_ in sorted(rest, key=lambda id_: (-self.worth([id_]), self.cards[id_]["kind"])):
            parts.append(self.card(id_) + (f" ×{rest[id_]}" if rest[id_] > 1 else ""))
        return Text(", ").join(parts) or self.words("word.nothing")

    def colour(self, colour: Colour | None) -> Text:
        """A cube in a word. None is a skeleton key's free position."""
        word = self.words.phrases[f"colour.{colour or 'any'}"]
        return Text.assemble((word, _CUBE_STYLES.get(colour or "", "")))

    def cube(self, colour: Colour | None) -> Text:
        """A cube as its initial, or as a word in plain output."""
        if self.words.plain:
            return self.colour(colour)
        if colour is None:
            return Text("*")
        return Text.assemble((self.colour(colour).plain[0].upper(), _CUBE_STYLES[colour]))

    def cubes(self, colours: Iterable[Colour | None]) -> Text:
        return Text(" ").join(map(self.cube, colours))

    def combination(self, colours: Iterable[Colour | None]) -> Text:
        """Cubes with no gaps between their letters, for a list of several combinations."""
        return Text(" " if self.words.plain else "").join(map(self.cube, colours))

    def abilities(self, levels: Abilities) -> Text:
        parts = (self.colour(colour) + f" {levels[colour]}" for colour in COLOURS if levels[colour])
        return Text(", ").join(parts) or self.words("board.no_abilities")

    def spelt(self, colours: Iterable[Colour | None]) -> Text:
        return Text(" ").join(map(self.colour, colours))
