"""What the server sends."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from protocol.actions import Offer
from protocol.cards import Catalogue, Hex256, Int
from protocol.events import Event
from protocol.house_rules import HouseRules
from protocol.replay import Replay
from protocol.views import Outcome, Result, View
from protocol.wording import Deduction, Topic

TableCode = Annotated[str, Field(description="The table's code.")]
Recipient = Annotated[Int | None, Field(description="Your seat; null if you are watching.")]
Commitment = Annotated[
    Hex256 | None,
    Field(description="The hash of the server's secret for this deal; null if dealt by `--seed`."),
]
PlayerId = Annotated[
    str | None,
    Field(description="The same at every table for one player, and no secret; null with no key."),
]
Deductions = Annotated[
    list[list[Deduction]],
    Field(description="With a language: what you can deduce of each safe, by seat and safe."),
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
    """How long a seat must be away, or undecided, before `stand_in` is allowed."""
    lobby_grace_ms: Int
    """How long a seat in the lobby is kept for someone who is away, and how long the others must
    wait before they can `start`."""


class Hello(TypedDict):
    """The first message on every connection. A client need not wait for it."""

    type: Literal["hello"]
    version: str
    """The server's release, such as `1.0.0`."""
    features: list[str]
    """What the server understands: at least the `type` of every message that it accepts."""
    limits: Limits
    """What it accepts."""
    deck: NotRequired[str]
    """The name of the deck that a table gets if it chooses none."""
    password: NotRequired[bool]
    """True if `create` and `list_tables` need a password."""
    push_key: NotRequired[str]
    """If it sends notices: the `applicationServerKey` for a push subscription, in base64url."""


class Variant(TypedDict):
    """Which game a table plays."""

    deck: str
    """`standard`, `quick` or `classic`; `custom` for any other deck."""
    house_rules: HouseRules
    """Every house rule, with this table's value."""
    differences: NotRequired[list[str]]
    """With a language: a sentence for each rule that differs from the draft."""


class Joined(Variant):
    """You are at a table. `roster` follows, then `state` if the game has begun."""

    type: Literal["joined"]
    table: TableCode
    seat: Recipient
    token: str | None
    """The proof of your seat: keep it secret. Null if you are watching, or came by key alone."""
    cards: Catalogue
    """This table's deck, by card id."""
    commitment: Commitment
    invite: str | None
    """The invite to pass on, if the server was told its public address; else null."""
    rulebook: str
    """Where this table's rulebook is, as a web page: a path to put after the server's URL."""
    topics: NotRequired[list[Topic]]
    """With a language: the rules in brief, as they are at this table."""
    tutorial: NotRequired[bool]
    """True at the guided first heist."""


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
    player: PlayerId
    program: bool
    """Whether their client has said that it is a bot. `bot` is still null."""
    left: bool
    """Whether a person gave up this seat, which a bot now owns."""
    resigned: bool
    """Whether they have resigned. A bot plays the seat, and they may still be watching."""
    relinked: Int
    """How often whoever runs the server has made a new link for this seat. Show a change."""
    wins: Int
    """Their wins in this game and in those that it is a rematch of. A shared win counts."""


class HeldSeat(TypedDict):
    """A seat at a rematch that waits for a player's key; if they had none, for their name."""

    seat: Int
    """The seat."""
    name: str
    """Whom it waits for."""


class Setting(Variant):
    """How a table is set up."""

    table: TableCode
    phase: str
    """`lobby`, `playing` or `over`."""
    seats: Int
    """How many seats it has. From the start on, how many are playing."""
    clock_seconds: Int | None
    """Time for each decision; null if there is no clock."""
    stand_ins: bool
    """Whether `stand_in` is allowed."""


class Company(Setting):
    """A table and who is at it."""

    public: bool
    """Whether `list_tables` shows it."""
    host: Int | None
    """The host's seat; null if no person is seated."""
    players: list[Sitter]
    """The seats that are taken, in order."""
    held: list[HeldSeat]
    """In a rematch's lobby, the seats of those who have not come yet."""
    declined: list[str]
    """In a rematch's lobby, the names of those who will not come."""
    asked: list[Int]
    """The seats that have asked to `start`, or for a bot to make the decision now due."""
    ending: list[Int]
    """The seats that have agreed to `end_game`."""
    game: Int
    """Which game of its series it is: 1, and 2 for the first rematch."""
    first: Int | None
    """The seat that moves first, if a series takes turns at that; null if it is drawn by lot."""


class Roster(Company):
    """Who sits where, and who is connected. Sent whenever that changes."""

    type: Literal["roster"]


class TableInfo(Company):
    """The answer to `peek`."""

    type: Literal["table_info"]
    commitment: Commitment
    round: NotRequired[Int]
    """The round, once the game has begun."""
    to_act: NotRequired[Int]
    """The seat that must decide, while the game is under way."""
    seat: NotRequired[Int]
    """With `key`: the seat that is yours, or is held for you."""
    latest: NotRequired[TableCode]
    """This series' newest later game with a seat for `key`; for an onlooker, that has begun."""


class State(TypedDict):
    """The game as you may see it. Sent to everyone at the start and after every action."""

    type: Literal["state"]
    table: TableCode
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
    deductions: NotRequired[Deductions]


class ChatLine(TypedDict):
    """What one player said."""

    seat: Int
    """The speaker's seat."""
    name: str
    """The speaker's name."""
    text: str
    """What they said: text from a stranger, never markup."""
    key: str
    """Different for every line, so that you can tell which you have already shown."""
    player: PlayerId
    age_seconds: Int | None
    """How long ago it was said; null if that was not recorded."""


class Chat(ChatLine):
    """A player said something, here or at the table's rematch. It is sent once."""

    type: Literal["chat"]
    table: TableCode


class ChatHistory(TypedDict):
    """Recent chat, if there is any, when you arrive at a table."""

    type: Literal["chat_history"]
    table: TableCode
    lines: list[ChatLine]
    """Up to 50 lines, the oldest first."""


class Rematch(TypedDict):
    """To the players of a finished game: a new table waits. `join` it on a new connection."""

    type: Literal["rematch"]
    table: TableCode
    seat: Int
    """Who asked first."""


class RematchStatus(TypedDict):
    """To everyone at a finished game whose rematch was asked for: on arrival, and as it changes."""

    type: Literal["rematch_status"]
    status: str
    """`open` while someone waits for it, `closed` while nobody does, and then `started`."""
    agreed: list[Int]
    """The seats, at this table, of the people who wait for it or play in it."""
    declined: list[Int]
    """The seats, at this table, of the people who will not come."""
    table: str | None
    """Its code. Null for a spectator until it has started: then `watch` it to follow."""


class Listing(Setting):
    """A public table."""

    names: list[str]
    """Who is seated."""
    bots: list[str]
    """Those of the names that are bots: the server's own, or programs that have said so."""


class Tables(TypedDict):
    """The answer to `list_tables`."""

    type: Literal["tables"]
    tables: list[Listing]
    """Up to 100 unfinished public tables: lobbies first, then the most recently active."""


class MyGame(Variant):
    """One of a player's games, or an invitation to one."""

    table: TableCode
    phase: str
    """`lobby`, `playing` or `over`."""
    seat: Int
    """Your seat, and your place in `names`."""
    standing: str
    """`seated`; `invited`, if you may `join` or `decline`; `resigned`; or `left`, if you gave up
    the seat before the end. Only a game in which you are `seated` can be your win."""
    names: list[str]
    """Who is seated or invited, in the order of their seats."""
    bots: list[str | None]
    """For each of the names, the level of the server's bot; null for a person."""
    seats: Int
    """How many seats the table has."""
    invited: list[str]
    """In a rematch's lobby, those of the names who have not come yet."""
    declined: list[str]
    """In a rematch's lobby, the names of those who will not come."""
    game: Int
    """Which game of its series it is, from 1."""
    your_turn: bool
    """Whether you must decide."""
    to_act: Int | None
    """The seat that must decide, while the game is under way."""
    clock_seconds: Int | None
    """Time for each decision; null if there is no clock."""
    clock_ms: Int | None
    """At a slow table, the time left for the decision now due; else null."""
    age_seconds: Int
    """How long ago something last happened in it."""
    result: Outcome | None
    """Null until the game is over."""
    replay: bool
    """Whether it is over and its replay is still kept."""


class Rival(TypedDict):
    """Your record against one person, in the finished games that neither of you left."""

    player: str
    """Their id, as in a roster."""
    name: str
    """Their name in your latest game together."""
    games: Int
    """How many you have played together."""
    won: Int
    """How many of those you won, and they did not."""
    lost: Int
    """How many of those they won, and you did not."""


class Games(TypedDict):
    """The answer to `list_games`."""

    type: Literal["games"]
    games: list[MyGame]
    """Your turn first, the most urgent at the top; then invitations; then other unfinished games;
    then the latest 100 that are over for you."""
    rivals: list[Rival]
    """The people with a key whom you have played, the latest first."""


class Done(TypedDict):
    """A request that has no other answer has been carried out."""

    type: Literal["done"]
    request: str
    """Its `type`."""


class ReplayMessage(TypedDict):
    """The answer to `get_replay`."""

    type: Literal["replay"]
    replay: Replay
    """The record. Written out as JSON, it is a replay file."""


class Position(TypedDict):
    """The answer to `get_position`."""

    type: Literal["position"]
    step: Int
    """As asked."""
    last_step: Int
    """The step at which the game ended."""
    seat: Int | None
    """As asked; null if every secret is shown, in `view.shown`."""
    view: View
    """The game after that step."""
    events: list[Event]
    """What happened in that step, or since `after`."""
    deductions: NotRequired[Deductions]


class Left(TypedDict):
    """You are no longer at the table, and your token is dead. The connection stays open."""

    type: Literal["left"]
    reason: str
    """`left` if you asked, `freed` if your lobby seat was emptied, `expired` if the table was,
    `relinked` if a new link was made for your seat, `closed` or `banned` by the operator."""


class Pong(TypedDict):
    """The answer to `ping`."""

    type: Literal["pong"]


class Error(TypedDict):
    """A message was refused. Nothing changed, and the connection stays open."""

    type: Literal["error"]
    code: str
    """A stable name for the cause. An unknown one still means that nothing changed."""
    message: str
    """The cause, for a person: in your language if you gave one, and else in English."""
    id: NotRequired[Int]
    """The `id` of the refused message, if it had one."""
    reason: NotRequired[str]
    """Where a code has several causes, a stable name for this one."""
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
    | ChatHistory
    | Rematch
    | RematchStatus
    | Tables
    | Games
    | Done
    | ReplayMessage
    | Position
    | Left
    | Pong
    | Error,
    Field(discriminator="type"),
]
