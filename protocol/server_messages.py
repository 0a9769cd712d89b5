"""What the server sends."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from protocol.actions import Offer
from protocol.cards import Catalogue, Hex256, Int
from protocol.events import Event
from protocol.replay import Replay
from protocol.views import Result, View

TableCode = Annotated[str, Field(description="The table's code.")]
Recipient = Annotated[Int | None, Field(description="Your seat; null if you are watching.")]
Commitment = Annotated[
    Hex256 | None,
    Field(description="The hash of the server's secret for this deal; null if dealt by `--seed`."),
]


class Limits(TypedDict):
    """What this server accepts."""

    frame_bytes: Int
    """The largest message that a client may send."""
    nesting: Int
    """How deep lists and maps may nest in it."""
    messages_per_second: Int
    """The steady rate allowed on one connection. A legal `act` never counts."""
    message_burst: Int
    """How many messages may come at once."""
    name_length: Int
    """The longest name, in code points."""
    chat_length: Int
    """The longest chat line, in code points."""
    idle_ms: Int
    """How long a connection may stay without a table."""
    stand_in_ms: Int
    """How long a seat must be away before `stand_in` is allowed."""
    lobby_grace_ms: Int
    """How long a seat in the lobby is kept for someone who is away."""


class Hello(TypedDict):
    """The first message on every connection. A client need not wait for it."""

    type: Literal["hello"]
    version: str
    """The server's release, such as `1.0.0`."""
    features: list[str]
    """What the server understands: at least the `type` of every message that it accepts."""
    limits: Limits
    """What it accepts."""


class Joined(TypedDict):
    """You are at a table. `roster` follows, then `state` if the game has begun."""

    type: Literal["joined"]
    table: TableCode
    seat: Recipient
    token: str | None
    """The only proof of your seat: keep it secret. Null if you are watching."""
    cards: Catalogue
    """This table's deck, by card id."""
    commitment: Commitment
    invite: str | None
    """The invite to pass on, if the server was told its public address; else null."""


class Sitter(TypedDict):
    """Whoever has a seat."""

    seat: Int
    """The seat. In the lobby there may be gaps, which close at the start."""
    name: str
    """Their name: text from a stranger, never markup."""
    bot: str | None
    """The level of the bot that owns the seat, also after a person has left it; else null."""
    connected: bool
    """Whether they are here. A bot always is."""
    stand_in: bool
    """Whether a bot plays for them until they return."""
    contributed: bool
    """Whether they have added randomness to the shuffle."""


class Setting(TypedDict):
    """How a table is set up."""

    table: TableCode
    phase: str
    """`lobby`, `playing` or `over`."""
    seats: Int
    """How many seats it has. From the start on, how many are playing."""
    clock_seconds: Int | None
    """Time for each decision; null if there is no clock."""


class Company(Setting):
    """A table and who is at it."""

    public: bool
    """Whether `list_tables` shows it."""
    host: Int | None
    """The host's seat; null if no person is seated."""
    players: list[Sitter]
    """The seats that are taken, in order."""


class Roster(Company):
    """Who sits where, and who is connected. Sent whenever that changes."""

    type: Literal["roster"]


class TableInfo(Company):
    """The answer to `peek`."""

    type: Literal["table_info"]
    commitment: Commitment


class State(TypedDict):
    """The game as you may see it. Sent to everyone at the start and after every action."""

    type: Literal["state"]
    step: Int
    """How many actions have been applied."""
    seat: Recipient
    view: View
    """All that you may know, whole."""
    events: list[Event]
    """What just happened. After `resume` or `watch`, all that came later than `after`."""
    offers: list[Offer]
    """Every legal action, if you must decide now; else empty."""
    result: Result | None
    """Null until the game is over."""
    clock_ms: NotRequired[Int]
    """While a clock runs: the time left for the decision now due."""


class Chat(TypedDict):
    """A player said something. Chat is not stored, and is not repeated after a `resume`."""

    type: Literal["chat"]
    seat: Int
    """The speaker's seat."""
    name: str
    """The speaker's name."""
    text: str
    """What they said: text from a stranger, never markup."""


class Rematch(TypedDict):
    """To the players of a finished game: a new table waits. `join` it on a new connection."""

    type: Literal["rematch"]
    table: TableCode
    seat: Int
    """Who asked first."""


class Listing(Setting):
    """A public table."""

    names: list[str]
    """Who is seated."""


class Tables(TypedDict):
    """The answer to `list_tables`."""

    type: Literal["tables"]
    tables: list[Listing]
    """Up to 100 unfinished public tables: lobbies first, then the most recently active."""


class ReplayMessage(TypedDict):
    """The answer to `get_replay`."""

    type: Literal["replay"]
    replay: Replay
    """The record. Written out as JSON, it is a replay file."""


class Left(TypedDict):
    """You are no longer at the table, and your token is dead. The connection stays open."""

    type: Literal["left"]
    reason: str
    """`left` if you asked, `freed` if your lobby seat was emptied, `expired` if the table was."""


class Pong(TypedDict):
    """The answer to `ping`."""

    type: Literal["pong"]


class Error(TypedDict):
    """A message was refused. Nothing changed, and the connection stays open."""

    type: Literal["error"]
    code: str
    """A stable name for the cause. An unknown one still means that nothing changed."""
    message: str
    """The cause, in English, for a person."""
    id: NotRequired[Int]
    """The `id` of the refused message, if it had one."""
    field: NotRequired[str]
    """With `bad_message`: the path of the field at fault, such as `action.safe`."""
    retry_after_ms: NotRequired[Int]
    """Present when the same message may succeed after this long."""


ServerMessage = Annotated[
    Hello
    | Joined
    | Roster
    | TableInfo
    | State
    | Chat
    | Rematch
    | Tables
    | ReplayMessage
    | Left
    | Pong
    | Error,
    Field(discriminator="type"),
]
