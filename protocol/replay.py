"""The replay format: the record of one finished game. A replay file is this, as JSON."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from protocol.actions import Action
from protocol.cards import Catalogue, Int
from protocol.house_rules import HouseRules
from protocol.views import Deal, Outcome

REPLAY_VERSION = 2


class Resignation(TypedDict):
    """The seat resigned. It is never on offer, and may come at any moment."""

    kind: Literal["resign"]


class AgreedEnd(TypedDict):
    """The seat was the last to agree to end the game. It too may come at any moment."""

    kind: Literal["end_game"]


class Move(TypedDict):
    """One step of a game."""

    seat: Int
    """Who moved."""
    action: Annotated[Action | Resignation | AgreedEnd, Field(discriminator="kind")]
    """What they did."""
    timed_out: bool
    """Whether a bot chose it because their clock ran out."""
    stood_in: NotRequired[bool]
    """Whether a bot chose it because the others asked for one. False if left out."""


class Replay(TypedDict):
    """All that is needed to play a finished game again, and to check it."""

    format: Literal["ladri-replay"]
    """Marks the file as a replay."""
    version: Int
    """The version of this format: 1 or 2."""
    rules: Int
    """The version of the rules that the game was played by: 1 to 3."""
    table: str
    """The table's code."""
    players: list[str]
    """The names, by seat."""
    cards: Catalogue
    """The deck, by card id."""
    deck: NotRequired[str]
    """From version 2: the deck's name."""
    house_rules: NotRequired[HouseRules]
    """From version 2. A game of version 1 has the draft's rules."""
    deal: Deal
    """What the shuffle was made from."""
    moves: list[Move]
    """Every action, in order. The first answers step 0."""
    result: Outcome
    """How the game ended."""
