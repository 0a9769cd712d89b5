"""The offers of this release, with a type for each kind.

The wire's own `Offer` has no such types, so that a client accepts the kinds of later releases.
"""

from collections.abc import Iterable
from typing import Annotated, Literal, NotRequired, cast

from pydantic import Field
from typing_extensions import TypedDict

from protocol.actions import Offer
from protocol.cards import CardId, Colour, Int
from protocol.parsing import ACTION_KINDS
from protocol.wording import Labelled

OwnSafes = Annotated[list[Int], Field(description="Your own safes.")]
Seats = Annotated[list[Int], Field(description="The seats to aim at.")]
Safes = Annotated[list[Int], Field(description="Safes of that seat.")]
Held = Annotated[list[CardId], Field(description="Cards in your hand.")]
Payments = Annotated[list[list[CardId]], Field(description="The sets of Coins that would pay.")]
Combinations = Annotated[list[list[Colour]], Field(description="Whole combinations.")]


class TakeOptions(TypedDict):
    """The values that a `take` may have."""

    card: list[CardId]
    """Cards in the Loot."""


class UpgradeOptions(TypedDict):
    """The values that an `upgrade` may have."""

    safe: OwnSafes
    colour: list[Colour]
    """Cubes to add."""
    pay: Payments


class TrainOptions(TypedDict):
    """The values that a `train` may have."""

    colour: list[Colour]
    """Abilities to raise."""
    pay: Payments


class SellOptions(TypedDict):
    """The values that a `sell` may have."""

    card: Held
    coins: list[list[CardId]]
    """The sets of Coins that you could take from the Fence."""


class StashOptions(TypedDict):
    """The values that a `stash` may have."""

    card: Held
    safe: OwnSafes


class UseOptions(TypedDict):
    """The values that a `use` may have."""

    card: Held
    seat: Seats
    safe: Safes
    cubes: NotRequired[list[list[Colour | None]]]
    """Guesses or new combinations, if the card takes one."""


class ExamineOptions(TypedDict):
    """The values that an `examine` may have."""

    seat: Seats
    safe: Safes
    position: list[Int]
    """Positions that are not revealed."""
    colour: list[Colour]
    """Cubes that you have."""


class RobOptions(TypedDict):
    """The values that a `rob` may have."""

    seat: Seats
    safe: Safes
    cubes: Combinations


class RekeyOptions(TypedDict):
    """The values that a `rekey` may have."""

    cubes: Combinations


class NoOptions(TypedDict):
    """For an action with no field but its kind."""


class TakeOffer(Labelled):
    """An offer to `take`."""

    kind: Literal["take"]
    options: TakeOptions


class UpgradeOffer(Labelled):
    """An offer to `upgrade`."""

    kind: Literal["upgrade"]
    options: UpgradeOptions


class TrainOffer(Labelled):
    """An offer to `train`."""

    kind: Literal["train"]
    options: TrainOptions


class SellOffer(Labelled):
    """An offer to `sell`."""

    kind: Literal["sell"]
    options: SellOptions


class StashOffer(Labelled):
    """An offer to `stash`."""

    kind: Literal["stash"]
    options: StashOptions


class UseOffer(Labelled):
    """An offer to `use`."""

    kind: Literal["use"]
    options: UseOptions


class ExamineOffer(Labelled):
    """An offer to `examine`."""

    kind: Literal["examine"]
    options: ExamineOptions


class RobOffer(Labelled):
    """An offer to `rob`."""

    kind: Literal["rob"]
    options: RobOptions


class RekeyOffer(Labelled):
    """An offer to `rekey`."""

    kind: Literal["rekey"]
    options: RekeyOptions


class DrawOffer(Labelled):
    """An offer to `draw`."""

    kind: Literal["draw"]
    options: NoOptions


class StopOffer(Labelled):
    """An offer to `stop`."""

    kind: Literal["stop"]
    options: NoOptions


class PassOffer(Labelled):
    """An offer to `pass`."""

    kind: Literal["pass"]
    options: NoOptions


KnownOffer = Annotated[
    TakeOffer
    | UpgradeOffer
    | TrainOffer
    | SellOffer
    | StashOffer
    | UseOffer
    | ExamineOffer
    | RobOffer
    | RekeyOffer
    | DrawOffer
    | StopOffer
    | PassOffer,
    Field(discriminator="kind"),
]


def known_offers(offers: Iterable[Offer]) -> list[KnownOffer]:
    """The same offers, typed by kind, without any kind that a later server has added."""
    return [cast(KnownOffer, offer) for offer in offers if offer["kind"] in ACTION_KINDS]
