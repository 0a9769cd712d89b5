"""Adds words to a message that is already redacted, so the words cannot leak a secret."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

from protocol.cards import COLOURS
from protocol.server_messages import Position, State
from protocol.views import View
from protocol.wording import Deduction
from server.game.deck import Deck
from server.game.deduction import fitting, spelled
from server.words.labels import labelled
from server.words.naming import Naming
from server.words.phrasebook import phrasebook
from server.words.story import tell

_FEW_ENOUGH_TO_LIST = 8


class Narrator:
    """`names` are the players', by seat. Results share cached parts: do not edit them."""

    def __init__(self, language: str, deck: Deck, names: Sequence[str]) -> None:
        self._book, self._deck, self._names = phrasebook(language), deck, names

    def state(self, state: State) -> State:
        naming, view = self._naming(state["seat"]), state["view"]
        return {
            **state,
            "events": tell(naming, state["events"], _resigned(view)),
            "offers": [labelled(naming, view, offer) for offer in state["offers"]],
            "deductions": _deductions(view),
        }

    def position(self, position: Position) -> Position:
        naming, view = self._naming(position["seat"]), position["view"]
        return {
            **position,
            "events": tell(naming, position["events"], _resigned(view)),
            "deductions": _deductions(view),
        }

    def _naming(self, reader: int | None) -> Naming:
        return Naming(self._book, self._deck, self._names, reader)


def _resigned(view: View) -> list[int]:
    return [seat for seat, player in enumerate(view["players"]) if player["resigned"]]


def _deductions(view: View) -> list[list[Deduction]]:
    return [
        [
            _deduction(safe["level"], fitting(view, owner, index))
            for index, safe in enumerate(player["safes"])
        ]
        for owner, player in enumerate(view["players"])
    ]


@lru_cache(maxsize=1024)
def _deduction(level: int, left: int) -> Deduction:
    combinations = spelled(level, left)
    colours = [[c for c in COLOURS if c in cubes] for cubes in zip(*combinations, strict=True)]
    deduction: Deduction = {"colours": colours, "left": len(combinations)}
    if len(combinations) < min(prod(map(len, colours)), _FEW_ENOUGH_TO_LIST + 1):
        deduction["combinations"] = [list(each) for each in combinations]
    return deduction
