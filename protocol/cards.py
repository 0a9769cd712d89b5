"""Cards, cubes, and the small values that all messages share."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

Int = Annotated[int, Field(ge=-(2**31), le=2**31 - 1)]
CardId = Annotated[str, Field(max_length=64)]
Hex256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]

Colour = Literal["red", "green", "yellow"]
COLOURS: tuple[Colour, ...] = ("red", "green", "yellow")

CardKind = Literal["coin", "object", "equipment", "trap"]


class Card(TypedDict):
    """One kind of card. Its copies are alike."""

    kind: CardKind
    """Which of the four kinds of card this is."""
    name: str
    """What the deck's author calls it."""
    value: Int
    """What a Coin or an Object is worth; 0 for the others."""
    copies: Int
    """How many the deck holds."""
    effect: str | None
    """For Equipment `stethoscope`, `skeleton-key` or `dynamite`; for a Trap `alarm`, `gas` or
    `dog`; otherwise null. Later versions may add effects."""


Catalogue = dict[str, Card]
