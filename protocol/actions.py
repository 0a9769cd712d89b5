"""What a player can do, and the offers that list it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Annotated, Any, Literal, NotRequired, cast

from pydantic import Field
from typing_extensions import ReadOnly, TypedDict

from protocol.cards import CardId, Colour, Int
from protocol.wording import Labelled

OwnSafe = Annotated[Int, Field(description="One of your own safes, from 0.")]
Rival = Annotated[Int, Field(description="The seat of the safe's owner.")]
RivalSafe = Annotated[Int, Field(description="Which of that player's safes, from 0.")]
Pay = Annotated[list[CardId], Field(description="The Coins that you pay, in any order.")]


class Take(TypedDict):
    """Take a card from the Loot."""

    kind: Literal["take"]
    card: CardId
    """The Loot card."""


class Upgrade(TypedDict):
    """Raise one of your safes by a level, and add a secret cube to its combination."""

    kind: Literal["upgrade"]
    safe: OwnSafe
    colour: Colour
    """The cube to add at the end of the combination."""
    pay: Pay


class Train(TypedDict):
    """Raise one of your abilities by a level."""

    kind: Literal["train"]
    colour: Colour
    """The ability."""
    pay: Pay


class Sell(TypedDict):
    """Sell an Object to the Fence."""

    kind: Literal["sell"]
    card: CardId
    """The Object, from your hand."""
    coins: list[CardId]
    """The Coins that you take from the Fence, in any order."""


class Stash(TypedDict):
    """Put a card face down on one of your safes."""

    kind: Literal["stash"]
    card: CardId
    """The card, from your hand."""
    safe: OwnSafe


class Use(TypedDict):
    """Play an Equipment card on its `target`."""

    kind: Literal["use"]
    card: CardId
    """The Equipment, from your hand."""
    seat: Int
    """The seat that it is aimed at: a rival's or your own."""
    safe: Int
    """Which of that player's safes, from 0; 0 if the card is aimed at none."""
    cubes: NotRequired[list[Colour | None]]
    """For a skeleton key, your guess, with null at the position that needs no cube. For a
    locksmith, the new combination."""


class Examine(TypedDict):
    """Test one position of a rival's combination."""

    kind: Literal["examine"]
    seat: Rival
    safe: RivalSafe
    position: Int
    """The position in the combination, from 0."""
    colour: Colour
    """The cube that you try."""


class Rob(TypedDict):
    """Try to open a rival's safe."""

    kind: Literal["rob"]
    seat: Rival
    safe: RivalSafe
    cubes: list[Colour]
    """Your guess at the whole combination, in order."""


class Rekey(TypedDict):
    """Set the combination of your safe that was just robbed."""

    kind: Literal["rekey"]
    cubes: list[Colour]
    """The whole new combination. It may be the old one."""


class Draw(TypedDict):
    """Reveal the next card of the safe that you have opened."""

    kind: Literal["draw"]


class Stop(TypedDict):
    """End your theft."""

    kind: Literal["stop"]


class Pass(TypedDict):
    """Do nothing. Offered only when nothing else is."""

    kind: Literal["pass"]


Action = Annotated[
    Take | Upgrade | Train | Sell | Stash | Use | Examine | Rob | Rekey | Draw | Stop | Pass,
    Field(discriminator="kind"),
]


class Offer(Labelled):
    """Some legal actions of one kind. Any one value from each list makes one of them."""

    kind: str
    """The `kind` of the action."""
    options: dict[str, list[Any]]
    """For each other field of the action, the values that it may have. No list is empty."""


class AnyOffer(TypedDict):
    """An `Offer` or a `KnownOffer`."""

    kind: ReadOnly[str]
    options: ReadOnly[Mapping[str, Any]]


def make_action(offer: AnyOffer, choices: Mapping[str, Any] | None = None) -> Action:
    """The offer's action with these values, and the first option for each field left out."""
    first = {field: values[0] for field, values in offer["options"].items()}
    return cast(Action, {"kind": offer["kind"], **first, **(choices or {})})


def all_actions(offers: Iterable[AnyOffer]) -> Iterator[Action]:
    """Every action that the offers allow."""
    for offer in offers:
        options = offer["options"]
        for values in product(*options.values()):
            yield make_action(offer, dict(zip(options, values, strict=True)))
