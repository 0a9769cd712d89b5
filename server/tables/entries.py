"""What a table's log holds, and its form on disk.

A body is one byte of format version, a CRC-32, 8 random bytes, and the entry in msgpack. The CRC
starts from the entry's number, so an entry that is out of place counts as damaged too.

The CRC does not cover the version byte, and never can: release 1.0.0 checks the CRC first. So a
later format must repeat its version (below 128) as the first byte after the header. That is how
`unpack` tells a newer entry from one whose version byte is damaged.
"""

import struct
from functools import lru_cache
from random import randbytes
from typing import Literal, NotRequired, cast, get_args
from zlib import crc32

from typing_extensions import TypedDict

from protocol.client_messages import BotLevel
from protocol.codec import MSGPACK
from protocol.house_rules import HouseRules
from protocol.replay import Move
from server.store.base import Damaged

FORMAT_VERSION = 1

_HEADER = struct.Struct(">BI8s")


class TooNew(Exception):
    """A newer release wrote this entry."""


class Timed(TypedDict):
    at: NotRequired[float]  # seconds since the epoch; a move has it only at a slow table


class SitterFields(TypedDict):
    """What the log says of someone who takes a seat."""

    name: str
    token: bytes | None  # hashed; None for a bot
    bot: BotLevel | None
    randomness: str | None
    program: NotRequired[bool]
    address: NotRequired[str | None]  # their IP address, so that it can be barred or banned
    player: NotRequired[str | None]


class Series(TypedDict):
    """What a rematch has from the games before it."""

    game: int  # its number in the series: 2 for the first rematch
    held: list[tuple[int, str]]  # the seats that are reserved, and the names they are for
    host: str
    wins: dict[str, int]  # by `name_key`
    players: NotRequired[list[str | None]]  # by seat
    tokens: NotRequired[list[bytes | None]]  # by seat: those of the last game, hashed
    chat_since: NotRequired[list[float]]  # by seat: see `Sitter.chat_since`
    first: NotRequired[int]  # the seat whose turn it is to move first


class Made(Timed):
    kind: Literal["made"]
    rules: int
    cards: bytes  # the catalogue, in msgpack
    deck: NotRequired[str]
    house_rules: NotRequired[HouseRules]
    secret: str
    seeded: bool
    seats: int
    public: bool
    clock_seconds: int | None
    members: list[tuple[int, SitterFields]]  # each with their seat
    stand_ins: NotRequired[bool]
    tutorial: NotRequired[bool]
    series: NotRequired[Series]


class Sat(SitterFields, Timed):
    kind: Literal["joined"]
    seat: NotRequired[int]  # if missing (older logs): the seat held for the name, or the first free
    returning: NotRequired[bool]  # at a rematch: it is the seat that they had in the last game


class Contributed(Timed):
    kind: Literal["contributed"]
    member: int  # a sitter's id, here and below
    randomness: str


class Went(Timed):
    kind: Literal["left", "freed"]
    member: int
    barred: NotRequired[bool]


class Changed(Timed):
    """A change to one sitter.

    `back` ends a stand-in, and may tie the seat to a player. `asked` is a vote to start, or to let
    a bot make the move that is due. `agreed` is a vote to end the game, and `disagreed` undoes it.
    """

    kind: Literal["stand_in", "back", "asked", "agreed", "disagreed", "resigned"]
    member: int
    player: NotRequired[str]


class Relinked(Timed):
    kind: Literal["relinked"]
    member: int
    token: bytes


class Declined(Timed):
    """At a rematch: the person for whom this seat was held will not come."""

    kind: Literal["declined"]
    seat: int


class Forgotten(Timed):
    kind: Literal["forgotten"]
    players: list[str]


class Started(Timed):
    kind: Literal["started"]


class Warned(Timed):
    """At a slow table: whoever must decide has been told that the time is nearly up."""

    kind: Literal["warned"]


class Extended(Timed):
    """At a slow table: the decision now due has a later deadline, as after an outage."""

    kind: Literal["extended"]
    until: float


class Moved(Move, Timed):
    kind: Literal["moved"]


class Rematched(Timed):
    kind: Literal["rematched"]
    seat: int
    table: str


Entry = (
    Made
    | Sat
    | Contributed
    | Went
    | Changed
    | Relinked
    | Declined
    | Forgotten
    | Started
    | Warned
    | Extended
    | Moved
    | Rematched
)

_KINDS = {kind for entry in get_args(Entry) for kind in get_args(entry.__annotations__["kind"])}
# How a move with no optional field begins: 0x84 is msgpack for a map of four fields.
_MOVE_PREFIX = b"\x84" + MSGPACK.encode({"kind": "moved"})[1:]


def pack(entry: Entry, number: int) -> bytes:
    payload = MSGPACK.encode(entry)
    return _HEADER.pack(FORMAT_VERSION, crc32(payload, number), randbytes(8)) + payload


def unpack(body: bytes, number: int) -> Entry:
    """The result may be shared: do not edit it. Raises Damaged or TooNew."""
    payload = body[_HEADER.size :]
    if not payload or _HEADER.unpack_from(body)[1] != crc32(payload, number):
        raise Damaged(f"entry {number} fails its checksum")
    if FORMAT_VERSION < body[0] == payload[0] < 128:
        raise TooNew
    if body[0] != FORMAT_VERSION:
        raise Damaged(f"entry {number} has a damaged version")
    return _decode_move(payload) if payload.startswith(_MOVE_PREFIX) else _decode(payload)


def _decode(payload: bytes) -> Entry:
    entry = cast(Entry, MSGPACK.decode(payload))
    if entry["kind"] not in _KINDS:
        raise TooNew
    return entry


# There are only a few thousand different moves, so all tables' histories share them.
_decode_move = lru_cache(maxsize=8192)(_decode)
