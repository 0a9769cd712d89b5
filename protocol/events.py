"""What just happened. The kinds that begin with `you_` go to one seat; the rest hold no secret."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field

from protocol.actions import Rival, RivalSafe
from protocol.cards import CardId, Colour, Int
from protocol.views import Abilities
from protocol.wording import Told

Step = Annotated[Int, Field(description="The step that this led to; 0 for the deal.")]
Actor = Annotated[Int, Field(description="The seat that did it, or to which it happened.")]
ActorSafe = Annotated[Int, Field(description="Which of that seat's safes, from 0.")]
Level = Annotated[Int, Field(description="The new level.")]
Paid = Annotated[list[CardId], Field(description="The Coins paid.")]
Guess = Annotated[
    list[Colour | None],
    Field(description="The cubes tried, with null at a skeleton key's free position."),
]


class Dealt(Told):
    """The game began."""

    kind: Literal["dealt"]
    step: Step
    first: Int
    """The seat that plays first."""


class WasDealt(Told):
    """A player was dealt the cards of the house rule `extra_cards`, face up."""

    kind: Literal["was_dealt"]
    step: Step
    seat: Actor
    cards: list[CardId]
    """The cards, in the order dealt."""


class TurnedUp(Told):
    """The deck's top card was turned up."""

    kind: Literal["turned_up"]
    step: Step
    card: CardId
    """The card."""
    to: Literal["loot", "fence"]
    """Where it went."""


class Took(Told):
    """A player took a Loot card."""

    kind: Literal["took"]
    step: Step
    seat: Actor
    card: CardId
    """The card."""


class Upgraded(Told):
    """Another player raised a safe."""

    kind: Literal["upgraded"]
    step: Step
    seat: Actor
    safe: ActorSafe
    level: Level
    pay: Paid


class YouUpgraded(Told):
    """You raised a safe. You get this in place of `upgraded`."""

    kind: Literal["you_upgraded"]
    step: Step
    seat: Actor
    safe: ActorSafe
    level: Level
    pay: Paid
    colour: Colour
    """The cube that you added."""


class Trained(Told):
    """A player raised an ability."""

    kind: Literal["trained"]
    step: Step
    seat: Actor
    colour: Colour
    """The ability."""
    level: Level
    pay: Paid


class Sold(Told):
    """A player sold an Object."""

    kind: Literal["sold"]
    step: Step
    seat: Actor
    card: CardId
    """The Object."""
    coins: list[CardId]
    """The Coins that it brought."""


class Stashed(Told):
    """Another player put a card in a safe."""

    kind: Literal["stashed"]
    step: Step
    seat: Actor
    safe: ActorSafe


class YouStashed(Told):
    """You put a card in a safe. You get this in place of `stashed`."""

    kind: Literal["you_stashed"]
    step: Step
    seat: Actor
    safe: ActorSafe
    card: CardId
    """The card."""


class Used(Told):
    """A player played Equipment. The events of its effect follow."""

    kind: Literal["used"]
    step: Step
    seat: Actor
    owner: Int
    """The seat that it was aimed at, which may be the player's own."""
    safe: Int
    """Which of that player's safes, from 0; 0 if the card is aimed at none."""
    card: CardId
    """The Equipment."""


class Picked(Told):
    """A pickpocket went through a rival's hand."""

    kind: Literal["picked"]
    step: Step
    seat: Actor
    owner: Int
    """The rival's seat."""
    card: CardId | None
    """The Object taken; null if there was none."""


class Equipped(Told):
    """A toolkit raised a player's abilities."""

    kind: Literal["equipped"]
    step: Step
    seat: Actor
    abilities: Abilities
    """Their abilities now."""


class Relocked(Told):
    """Another player's locksmith gave a safe a new lock. All that was learned of it is wiped."""

    kind: Literal["relocked"]
    step: Step
    seat: Actor
    safe: ActorSafe
    level: Level


class YouRelocked(Told):
    """Your locksmith gave a safe a new lock. You get this in place of `relocked`."""

    kind: Literal["you_relocked"]
    step: Step
    seat: Actor
    safe: ActorSafe
    level: Level
    cubes: list[Colour]
    """The new combination."""


class YouHeard(Told):
    """Your stethoscope showed a combination. Nobody else gets this."""

    kind: Literal["you_heard"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    cubes: list[Colour]
    """The combination."""


class Examined(Told):
    """A player tested one position of a combination."""

    kind: Literal["examined"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    position: Int
    """The position, from 0."""
    colour: Colour
    """The cube tried."""
    right: bool
    """Whether it matched."""


class RobFailed(Told):
    """A guess at a combination was wrong."""

    kind: Literal["rob_failed"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    cubes: Guess
    right: NotRequired[Int]
    """With the house rule `guess_hint`: how many of the cubes were in their right place."""


class SafeOpened(Told):
    """A guess was right, and the theft begins. Dynamite has no such event."""

    kind: Literal["safe_opened"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    cubes: Guess
    combination: list[Colour]
    """The whole combination."""


class Stole(Told):
    """The thief took the safe's top card."""

    kind: Literal["stole"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    card: CardId
    """The card."""


class TrapSprung(Told):
    """The safe's top card was a Trap."""

    kind: Literal["trap_sprung"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    card: CardId
    """The Trap."""


class Bitten(Told):
    """A dog sent a card from the thief's hand under the deck."""

    kind: Literal["bitten"]
    step: Step
    seat: Actor
    card: CardId
    """The card lost."""


class Caged(Told):
    """A cage sent the cards of this theft back into the safe. If any went back, the theft ends."""

    kind: Literal["caged"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    cards: list[CardId]
    """Those that went back, from the bottom to the top; perhaps none."""


class TheftEnded(Told):
    """The theft is over. If the safe still has a level, its owner must rekey it."""

    kind: Literal["theft_ended"]
    step: Step
    seat: Actor
    owner: Rival
    safe: RivalSafe
    taken: Int
    """How many cards were taken, and did not go back."""
    level: Level


class Rekeyed(Told):
    """Another player set a robbed safe's combination, changed or not."""

    kind: Literal["rekeyed"]
    step: Step
    seat: Actor
    safe: ActorSafe


class YouRekeyed(Told):
    """You set a combination. You get this in place of `rekeyed`."""

    kind: Literal["you_rekeyed"]
    step: Step
    seat: Actor
    safe: ActorSafe
    cubes: list[Colour]
    """The new combination."""


class Passed(Told):
    """A player could do nothing."""

    kind: Literal["passed"]
    step: Step
    seat: Actor


class TurnLost(Told):
    """A player lost a turn to gas."""

    kind: Literal["turn_lost"]
    step: Step
    seat: Actor


class TimedOut(Told):
    """A player's clock ran out. A bot chose the action whose events follow."""

    kind: Literal["timed_out"]
    step: Step
    seat: Actor


class StoodIn(Told):
    """A bot chose the action whose events follow, for a person who was away or did not decide."""

    kind: Literal["stood_in"]
    step: Step
    seat: Actor


class LastTurns(Told):
    """A player has stashed enough cards to end the game. Each of the others has one more turn."""

    kind: Literal["last_turns"]
    step: Step
    seat: Actor


class Resigned(Told):
    """A player resigned, and can no longer win."""

    kind: Literal["resigned"]
    step: Step
    seat: Actor


class Ended(Told):
    """The game is over."""

    kind: Literal["ended"]
    step: Step
    reason: str
    """As in the result: `full`, `quiet`, `dawn`, `resigned` or `agreed`."""


Event = Annotated[
    Dealt
    | WasDealt
    | TurnedUp
    | Took
    | Upgraded
    | YouUpgraded
    | Trained
    | Sold
    | Stashed
    | YouStashed
    | Used
    | YouHeard
    | Picked
    | Equipped
    | Relocked
    | YouRelocked
    | Examined
    | RobFailed
    | SafeOpened
    | Stole
    | TrapSprung
    | Bitten
    | Caged
    | TheftEnded
    | Rekeyed
    | YouRekeyed
    | Passed
    | TurnLost
    | TimedOut
    | StoodIn
    | LastTurns
    | Resigned
    | Ended,
    Field(discriminator="kind"),
]
