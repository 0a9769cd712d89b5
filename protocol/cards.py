"""Cards, cubes, and the small values that all messages share."""

from typing import Annotated, Literal, NotRequired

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
    """What the deck's author calls it. With `language`, its name in that language."""
    names: NotRequired[dict[str, str]]
    """Its name by language, where the deck gives one."""
    value: Int
    """What a Coin or an Object is worth; 0 for the others."""
    copies: Int
    """How many the deck holds."""
    effect: str | None
    """The name of what Equipment or a Trap does; otherwise null. Later versions may add effects."""
    target: NotRequired[str]
    """For Equipment, what its `use` is aimed at: `rival_safe`, `rival`, `own_safe` or `self`.
    With `rival` the `safe` means nothing, with `own_safe` the `seat`, and with `self` both. If
    left out, `rival_safe`."""
    text: NotRequired[dict[str, str]]
    """For Equipment and Traps, what the card does, by language: `en`, `it`."""
    brief: NotRequired[str]
    """With `language`, for Equipment and Traps: what the card does, in a few words."""


Catalogue = dict[str, Card]
