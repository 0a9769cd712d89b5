"""The replay format: the record of one finished game. A replay file is this, as JSON."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from protocol.actions import Action
from protocol.cards import Catalogue, Int
from protocol.views import Deal, Outcome

REPLAY_VERSION = 1


class Move(TypedDict):
    """One step of a game."""

    seat: Int
    """Who moved."""
    action: Action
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
    """The version of this format: 1."""
    rules: Int
    """The version of the rules that the game was played by: 1 or 2."""
    table: str
    """The table's code."""
    players: list[str]
    """The names, by seat."""
    cards: Catalogue
    """The deck, by card id."""
    deal: Deal
    """What the shuffle was made from."""
    moves: list[Move]
    """Every action, in order. The first answers step 0."""
    result: Outcome
    """How the game ended."""
