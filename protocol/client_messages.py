"""What a client may send."""

from typing import Annotated, Literal, NotRequired

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from protocol.actions import Action
from protocol.cards import Hex256, Int
from protocol.text import MAX_CHAT, MAX_NAME, clean, normal_code

BotLevel = Literal["random", "normal", "hard"]

SLOW_CLOCK = 3600  # a table that allows this many seconds or more for a decision is "slow"
LONGEST_CLOCK = 7 * 86_400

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
Key = Annotated[
    str,
    Field(
        min_length=32,
        max_length=256,
        description="Your secret as a player on this server: 32 or more random characters of your "
        "own making. Never send it to another server.",
    ),
]
Password = Annotated[
    str,
    Field(max_length=256, description="The server's password, if `hello` says that it has one."),
]
Ascii = Annotated[str, Field(pattern=r"^[!-~]*$")]  # PostgreSQL cannot store a NUL
Endpoint = Annotated[
    Ascii, Field(max_length=2048, description="The `endpoint` of a browser's push subscription.")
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
    language: NotRequired[Annotated[str, Field(max_length=64)]]
    """A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
    gives English. If this message brings you to a table, it applies for as long as you stay."""


class Create(Request):
    """Make a table, and sit at it in seat 0 as its host. The answer is `joined`."""

    type: Literal["create"]
    name: Name
    seats: Annotated[int, Field(ge=2, le=4)]
    """How many seats the table has."""
    token: NotRequired[OwnToken]
    key: NotRequired[Key]
    password: NotRequired[Password]
    deck: NotRequired[Annotated[str, Field(max_length=64)]]
    """A built-in deck: `standard`, `quick` or `classic`. If left out, the server's own."""
    deck_text: NotRequired[Annotated[str, Field(max_length=16_384)]]
    """The text of a deck file, in place of `deck`."""
    tutorial: NotRequired[bool]
    """True for the guided first heist: a private game for two with a fixed deck and deal, against a
    bot that follows a script. It begins at once, and the other settings are ignored."""
    public: NotRequired[bool]
    """Whether `list_tables` shows the table. False if left out."""
    clock_seconds: NotRequired[Annotated[int, Field(ge=1, le=LONGEST_CLOCK)]]
    """Time for each decision, after which a bot makes it. If left out there is no clock, except
    at a public table, which gets 60 seconds. From 3,600 on the table is slow: its clock runs
    even while nobody is connected, and it has no stand-ins."""
    stand_ins: NotRequired[bool]
    """Whether `stand_in` is allowed. True if left out."""
    program: NotRequired[Program]


class Join(Request):
    """Take a free seat, or at a rematch the one held for you. The answer is `joined`."""

    type: Literal["join"]
    table: Code
    name: Name
    token: NotRequired[OwnToken]
    key: NotRequired[Key]
    last_token: NotRequired[Annotated[str, Field(max_length=256)]]
    """At a rematch: your token in the game before. It takes your held seat, as your key would."""
    randomness: NotRequired[Randomness]
    """Your share in the shuffle. Get the commitment with `peek` first."""
    program: NotRequired[Program]


class Resume(Request):
    """Return to your seat. The answer is `joined`, `roster`, and `state` if the game has begun."""

    type: Literal["resume"]
    table: Code
    token: NotRequired[Annotated[str, Field(max_length=256)]]
    """The token from `joined`. Give this, `key`, or both."""
    key: NotRequired[Key]
    """Your key as a player. Sent with a token, it ties the seat to you, if it has no key yet."""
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
    key: NotRequired[Key]
    """Your key as a player, to be told of your own seat, and of a rematch that waits for you."""


class Contribute(Request):
    """Add your share to the shuffle, once, in the lobby. The answer is `roster`."""

    type: Literal["contribute"]
    randomness: Randomness
    """Your share in the shuffle."""


class AddBot(Request):
    """Host only: seat a bot. The answer is `roster`.

    At a rematch any player may, and after `limits.lobby_grace_ms` the bot may take a held seat.
    """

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
    """Have a bot play for someone who delays the game. The answer is `roster`, or `state`.

    For an absent player it plays until they return. For one who is connected, at a table with no
    clock, it makes the one decision, once all the other people here have asked, or the first
    request has stood for `limits.stand_in_ms`.
    """

    type: Literal["stand_in"]
    seat: Int
    """A seat that has been away, or has had to decide, for `limits.stand_in_ms`."""


class Resign(Request):
    """Give up the game. The answer is `state`, to everyone.

    If one seat is left that has not resigned, it wins. Otherwise a bot plays yours, which can no
    longer win, and you may stay and watch.
    """

    type: Literal["resign"]


class EndGame(Request):
    """Agree to score the game as it stands. The answer is `roster`, and `state` once all have."""

    type: Literal["end_game"]
    agree: NotRequired[bool]
    """False takes your agreement back. True if left out."""


class Say(Request):
    """Say something. Everyone at the table, you too, gets `chat`. Spectators cannot."""

    type: Literal["chat"]
    text: Annotated[str, Field(min_length=1, max_length=MAX_CHAT), AfterValidator(clean)]
    """One line, without control or direction-override characters."""


class AskRematch(Request):
    """After the game, ask for a new table for the same company. The answer is `rematch`."""

    type: Literal["rematch"]
    table: NotRequired[Code]
    """With `key`: a finished game of yours, at which you need not be."""
    key: NotRequired[Key]


class Decline(Request):
    """Turn down a rematch that holds a seat for you. The answer is `done`."""

    type: Literal["decline"]
    table: Code
    """The rematch's code."""
    key: Key


class ListTables(Request):
    """Ask for the public tables. The answer is `tables`."""

    type: Literal["list_tables"]
    password: NotRequired[Password]


class ListGames(Request):
    """Ask for your games. The answer is `games`. An unknown key has none."""

    type: Literal["list_games"]
    key: Key


class LinkKeys(Request):
    """Make two keys one player, with the games of both. The answer is `done`."""

    type: Literal["link_keys"]
    key: Key
    to: Key
    """The other key. Both go on working."""


class ForgetMe(Request):
    """Erase what the server keeps of a player, and give up their seats. The answer is `done`."""

    type: Literal["forget_me"]
    key: Key


class Subscribe(Request):
    """Have Web Push notices sent to a browser, in this message's language. The answer is `done`."""

    type: Literal["subscribe"]
    key: Key
    endpoint: Endpoint
    p256dh: Annotated[Ascii, Field(max_length=128)]
    """The subscription's public key, in base64url."""
    auth: Annotated[Ascii, Field(max_length=64)]
    """The subscription's authentication secret, in base64url."""


class Unsubscribe(Request):
    """Stop the notices to a browser. The answer is `done`."""

    type: Literal["unsubscribe"]
    key: Key
    endpoint: Endpoint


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
    after: NotRequired[Int]
    """Give the events of all the steps above this one, up to `step`. If left out, only its own."""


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
    | Resign
    | EndGame
    | Say
    | AskRematch
    | Decline
    | ListTables
    | ListGames
    | LinkKeys
    | ForgetMe
    | Subscribe
    | Unsubscribe
    | GetReplay
    | GetPosition
    | Leave
    | Ping,
    Field(discriminator="type"),
]
