"""What one seat knows, as counts and flags. The card count and the deduction are the bots' own."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from protocol.cards import COLOURS
from protocol.views import View
from server.bots.locks import possible
from server.bots.memory import Memory
from server.game.state import MAX_LEVEL, SAFES

HIGHEST = 255  # every number fits in a byte, since a deck has at most 200 cards

_PHASES = ("turn", "theft", "rekey", "over")
_COMBINATIONS = len(COLOURS) ** MAX_LEVEL


class Observer:
    def __init__(self, card_ids: Iterable[str]) -> None:
        self._index = {id_: index for index, id_ in enumerate(sorted(card_ids))}

    def observe(self, view: View, seat: int, memory: Memory) -> NDArray[np.float32]:
        """docs/pettingzoo.md gives the layout."""
        you, theft, endings, seats = (
            view["you"],
            view["theft"],
            view["endings"],
            len(view["players"]),
        )
        assert you
        out = bytearray(_flags(1 << _PHASES.index(view["phase"]), len(_PHASES)))
        out += _flags(1 << (view["turn"] - seat) % seats, seats)
        robbed = 1 << (theft["owner"] - seat) % seats * SAFES + theft["safe"] if theft else 0
        out += _flags(robbed, seats * SAFES)
        out.extend([view["round"], endings["quiet"], endings["full"] or 0, view["deck"]])
        deck = [*memory.unturned.elements(), *memory.bottom]
        for cards in (view["loot"], view["fence"], deck, memory.taken, you["hand"]):
            out += self._counts(cards)
        for safe in you["safes"]:
            for place in range(MAX_LEVEL):
                out += self._counts(safe["cards"][place : place + 1])
            out.extend(cube == colour for cube in safe["combination"] for colour in COLOURS)
            out += bytes(len(COLOURS) * (MAX_LEVEL - len(safe["combination"])))
        for owner in (*range(seat, seats), *range(seat)):
            player = view["players"][owner]
            out += self._counts([owned.card for owned in memory.holdings[owner].owned])
            abilities = [player["abilities"][colour] for colour in COLOURS]
            out.extend([player["hand"], *abilities, player["gassed"]])
            for index, seen in enumerate(player["safes"]):
                out.extend([seen["level"], seen["cards"]])
                out += _flags(possible(view, owner, index) if seen["level"] else 0, _COMBINATIONS)
        return np.frombuffer(out, np.uint8).astype(np.float32)

    def _counts(self, cards: list[str]) -> bytearray:
        counts = bytearray(len(self._index))
        for card in cards:
            counts[self._index[card]] += 1
        return counts


@lru_cache(maxsize=4096)
def _flags(bits: int, length: int) -> bytes:
    return bytes(bits >> place & 1 for place in range(length))
