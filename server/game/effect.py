"""What a file in `effects` must define: one `EFFECT`, which is Equipment or a Trap."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from protocol.actions import Use
from server.game.state import Game, TheftState
from server.game.targets import OfferOptions


@dataclass(frozen=True, slots=True)
class Equipment:
    target: Literal["rival_safe", "rival", "own_safe", "self"]
    # For the player whose turn it is: each offer's `seat`, `safe` and, if it has any, `cubes`.
    offers: Callable[[Game], Iterable[OfferOptions]]
    # Returns the theft that the card begins, if any. The rules spend the card and end the turn.
    use: Callable[[Game, Use], TheftState | None]


@dataclass(frozen=True, slots=True)
class Trap:
    # The card is already off the safe. The rules put it under the deck afterwards.
    spring: Callable[[Game, TheftState], None]
