"""What one seat knows, as counts and flags. The card count and the deduction are the bots' own."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter, itemgetter

import numpy as np
from numpy.typing import NDArray

from protocol.cards import COLOURS
from protocol.views import OpenSafe, View
from server.bots.memory import Memory
from server.game.deduction import fitting
from server.game.state import MAX_LEVEL, SAFES

HIGHEST = 255  # every number fits in a byte, since a deck has at most 200 cards

_PHASES = ("turn", "theft", "rekey", "over")
_COMBINATIONS = len(COLOURS) ** MAX_LEVEL
_CARD, _ABILITIES = attrgetter("card"), itemgetter(*COLOURS)


class Observer:
    """Makes one seat's observations. docs/pettingzoo.md gives the layout."""

    def __init__(self, card_ids: Iterable[str], seat: int, seats: int) -> None:
        self._ids = sorted(card_ids)
        self._index = {id_: index for index, id_ in enumerate(self._ids)}
        self._by_id = itemgetter(*self._ids)
        self._order = [*range(seat, seats), *range(seat)]
        # Little changes in a turn, so an encoded part is reused while its source stays equal.
        self._parts: dict[object, tuple[object, bytes]] = {}

    def observe(self, view: View, memory: Memory) -> NDArray[np.float32]:
        you, theft, endings, seats = view["you"], view["theft"], view["endings"], len(self._order)
        assert you
        robbed = 1 << self._order.index(theft["owner"]) * SAFES + theft["safe"] if theft else 0
        parts: list[bytes | bytearray] = [
            _flags(1 << _PHASES.index(view["phase"]), len(_PHASES)),
            _flags(1 << self._order.index(view["turn"]), seats),
            _flags(robbed, seats * SAFES),
            bytes((view["round"], endings["quiet"], endings["full"] or 0, view["deck"])),
            bytes(self._by_id(memory.unturned)),
            *map(
                self._counts,
                (memory.bottom, view["loot"], view["fence"], memory.taken, you["hand"]),
            ),
            self._part("own", you["safes"], self._own_safes, you["safes"]),
        ]
        for owner in self._order:
            player, owned = view["players"][owner], memory.holdings[owner].owned
            parts += (
                self._counts(map(_CARD, owned)),
                bytes((player["hand"], *_ABILITIES(player["abilities"]), player["gassed"])),
                self._part(owner, (player["safes"], you["heard"]), _locks, view, owner),
            )
        return np.frombuffer(b"".join(parts), np.uint8).astype(np.float32)

    def _part(
        self, name: object, source: object, encode: Callable[..., bytes], *args: object
    ) -> bytes:
        kept = self._parts.get(name)
        if not kept or kept[0] != source:
            kept = self._parts[name] = source, encode(*args)
        return kept[1]

    def _own_safes(self, safes: list[OpenSafe]) -> bytes:
        parts: list[bytearray] = []
        for safe in safes:
            parts += _one_hot(safe["cards"], self._ids), _one_hot(safe["combination"], COLOURS)
        return b"".join(parts)

    def _counts(self, cards: Iterable[str]) -> bytearray:
        counts, index = bytearray(len(self._ids)), self._index
        for card in cards:
            counts[index[card]] += 1
        return counts


def _locks(view: View, owner: int) -> bytes:
    return b"".join(
        bytes((safe["level"], safe["cards"]))
        + _flags(fitting(view, owner, index) if safe["level"] else 0, _COMBINATIONS)
        for index, safe in enumerate(view["players"][owner]["safes"])
    )


def _one_hot(stack: Sequence[str], kinds: Sequence[str]) -> bytearray:
    flags = bytearray(MAX_LEVEL * len(kinds))
    for place, kind in enumerate(stack):
        flags[place * len(kinds) + kinds.index(kind)] = 1
    return flags


@lru_cache(maxsize=4096)
def _flags(bits: int, length: int) -> bytes:
    return bytes(bits >> place & 1 for place in range(length))
