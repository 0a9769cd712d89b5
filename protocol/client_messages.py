"""What a client may send."""

from typing import Annotated, Literal, NotRequired

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from protocol.actions import Action
from protocol.cards import Hex256, Int
from protocol.text import MAX_CHAT, MAX_NAME, clean, normal_code

BotLevel = Literal["random", "normal", "hard"]

Code = Annotated[
    str,
    Field(max_length=64, description="The table's code, in any letter case."),
    AfterValidator(normal_code),
]
Name = Annotated[
    str,
    Field(
        min_length=1,
        max_length=MAX_NAME,
        description="Your name, in any script, without control or direction-override characters.",
    ),
    AfterValidator(clean),
]
OwnToken = Annotated[
    str,
    Field(
        min_length=32,
        max_length=256,
        description="A secret of your own making: 32 or more random characters. Sent again, it "
        "gives the same seat. Without it, the server makes one.",
    ),
]
Program = Annotated[
    bool, Field(description="True if you are a bot, so that rosters and listings say so.")
]
After = Annotated[
    Int,
    Field(description="The last step that you saw: only later events are sent. Without it, all."),
]


class Randomness(TypedDict):
    """A player's share in the shuffle."""

    commitment: Hex256
    """The table's commitment, which shows that you saw it before you chose."""
    value: Hex256
    """32 random bytes, in lower-case hex."""


class Request(TypedDict):
    """What any client message may carry."""

    id: NotRequired[Int]
    """Echoed by an `error` about this message."""


class Create(Request):
    """Make a table, and sit at it in seat 0 as its host. The answer is `joined`."""

    type: Literal["create"]
    name: Name
    seats: Annotated[int, Field(ge=2, le=4)]
    """How many seats the table has."""
    token: NotRequired[OwnToken]
    public: NotRequired[bool]
    """Whether `list_tables` shows the table. False if left out."""
    clock_seconds: NotRequired[Annotated[int, Field(ge=1, le=86_400)]]
    """Time for each decision, after which a bot makes it. If left out there is no clock, except
    at a public table, which gets 60 seconds."""
    stand_ins: NotRequired[bool]
    """Whether `stand_in` is allowed. True if left out."""
    program: NotRequired[Program]


class Join(Request):
    """Take a free seat, or at a rematch the one held for your name. The answer is `joined`."""

    type: Literal["join"]
    table: Code
    name: Name
    token: NotRequired[OwnToken]
    randomness: NotRequired[Randomness]
    """Your share in the shuffle. Get the commitment with `peek` first."""
    program: NotRequired[Program]


class Resume(Request):
    """Return to your seat. The answer is `joined`, `roster`, and `state` if the game has begun."""

    type: Literal["resume"]
    table: Code
    token: Annotated[str, Field(max_length=256)]
    """The token from `joined`."""
    after: NotRequired[After]


class Watch(Request):
    """Watch a table. The answer is as for `resume`, with a null seat and token."""

    type: Literal["watch"]
    table: Code
    after: NotRequired[After]


class Peek(Request):
    """Ask about a table without going to it. The answer is `table_info`."""

    type: Literal["peek"]
    table: Code


class Contribute(Request):
    """Add your share to the shuffle, once, in the lobby. The answer is `roster`."""

    type: Literal["contribute"]
    randomness: Randomness
    """Your share in the shuffle."""


class AddBot(Request):
    """Host only: seat a bot. The answer is `roster`."""

    type: Literal["add_bot"]
    level: NotRequired[BotLevel]
    """How well it plays. `normal` if left out."""


class FreeSeat(Request):
    """Host only, in the lobby: empty a seat. The answer is `roster`."""

    type: Literal["free_seat"]
    seat: Int
    """The seat of a bot or of another person."""


class Start(Request):
    """Begin before the table is full. The answer is `state`, to everyone.

    From anyone but the host, or at a rematch that lacks someone, it is a vote: allowed once
    you have waited `limits.lobby_grace_ms`, and answered by `roster` until all here have asked.
    """

    type: Literal["start"]


class Act(Request):
    """Make a move. The answer is `state`, to everyone. It is always safe to send again."""

    type: Literal["act"]
    step: Int
    """The `step` of the `state` that you answer."""
    action: Action
    """One of the actions on offer."""


class StandIn(Request):
    """Have a bot play for someone who holds up the game. The answer is `roster`, or `state`.

    For an absent player it plays until they return. For one who is connected, at a table with no
    clock, it makes the one decision, once all the other people here have asked.
    """

    type: Literal["stand_in"]
    seat: Int
    """A seat that has been away, or has had to decide, for `limits.stand_in_ms`."""


class Say(Request):
    """Say something. Everyone at the table, you too, gets `chat`. Spectators cannot."""

    type: Literal["chat"]
    text: Annotated[str, Field(min_length=1, max_length=MAX_CHAT), AfterValidator(clean)]
    """One line, without control or direction-override characters."""


class AskRematch(Request):
    """After the game, ask for a new table for the same company. The answer is `rematch`."""

    type: Literal["rematch"]


class ListTables(Request):
    """Ask for the public tables. The answer is `tables`."""

    type: Literal["list_tables"]


class GetReplay(Request):
    """Ask for the record of a finished game. The answer is `replay`."""

    type: Literal["get_replay"]
    table: Code


class GetPosition(Request):
    """Ask how a finished game stood after one step. The answer is `position`."""

    type: Literal["get_position"]
    table: Code
    step: Int
    """From 0, the deal, to the game's last step."""
    seat: NotRequired[Int]
    """See it as this seat did. If left out, every secret is shown."""


class Leave(Request):
    """Give up your seat for good, or stop watching. The answer is `left`."""

    type: Literal["leave"]


class Ping(Request):
    """Test the link. The answer is `pong`."""

    type: Literal["ping"]


ClientMessage = Annotated[
    Create
    | Join
    | Resume
    | Watch
    | Peek
    | Contribute
    | AddBot
    | FreeSeat
    | Start
    | Act
    | StandIn
    | Say
    | AskRematch
    | ListTables
    | GetReplay
    | GetPosition
    | Leave
    | Ping,
    Field(discriminator="type"),
]
