"""What one reader calls the players, cards and cubes of a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from protocol.cards import COLOURS, Colour
from protocol.views import Abilities
from protocol.wording import Part
from server.game.deck import Deck
from server.words.cards import card_in_sentence
from server.words.phrasebook import Phrasebook, Sentence

_COINS_AT_A_GLANCE = 4


@dataclass
class Naming:
    """`names` are the players', by seat. `reader` is the seat spoken to; None for a spectator."""

    book: Phrasebook
    deck: Deck
    names: Sequence[str] = ()
    reader: int | None = None

    def player(self, seat: int) -> Part:
        return {"text": self.names[seat], "seat": seat}

    def bot(self, seat: int) -> Sentence:
        """The bot that plays in a person's place."""
        key = "word.your_bot" if seat == self.reader else "word.their_bot"
        return self.book.say(key, name=self.player(seat))

    def safe(self, owner: int, safe: int) -> Sentence:
        key = "word.your_safe" if owner == self.reader else "word.their_safe"
        return self.book.say(key, name=self.player(owner), safe=str(safe + 1))

    def card(self, id_: str) -> Part:
        return {"text": card_in_sentence(self.book, self.deck.cards[id_]), "card": id_}

    def coins(self, ids: list[str]) -> Part:
        """A few Coins read "1+1+3". More are given as their total and then their counts."""
        values = sorted(self.deck.value[id_] for id_ in ids)
        if len(values) <= _COINS_AT_A_GLANCE:
            return {"text": "+".join(map(str, values)), "coins": ids}
        counts = (f"{n}×{value}" if n > 1 else str(value) for value, n in Counter(values).items())
        return {"text": f"{sum(values)} ({'+'.join(counts)})", "coins": ids}

    def colour(self, colour: Colour) -> Part:
        return {"text": self._colour_name(colour), "colour": colour}

    def cubes(self, cubes: list[Colour | None]) -> Part:
        return {"text": " ".join(map(self._colour_name, cubes)), "cubes": cubes}

    def abilities(self, levels: Abilities) -> Part:
        text = ", ".join(f"{self._colour_name(colour)} {levels[colour]}" for colour in COLOURS)
        return {"text": text, "abilities": levels}

    def _colour_name(self, colour: Colour | None) -> str:
        return self.book.phrases[f"colour.{colour or 'any'}"]
