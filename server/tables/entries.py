"""What a table's log holds, and its form on disk.

A body is one byte of format version, a CRC-32, 8 random bytes, and the entry in msgpack. The CRC
starts from the entry's number, so an entry that is out of place counts as damaged too.

The CRC covers only what follows the header, and cannot be widened: 1.0.0 checks it before the
version. So a later format must repeat its version (below 128) as the first byte after the header.
A version that is not repeated there is damage.
"""

import struct
from functools import lru_cache
from random import randbytes
from typing import Literal, NotRequired, cast, get_args
from zlib import crc32

from typing_extensions import TypedDict

from protocol.client_messages import BotLevel
from protocol.codec import MSGPACK
from protocol.replay import Move
from server.store.base import Damaged

FORMAT_VERSION = 1

_HEADER = struct.Struct(">BI8s")


class TooNew(Exception):
    """A newer release wrote this entry."""


class Newcomer(TypedDict):
    name: str
    token: bytes | None  # hashed; None for a bot
    bot: BotLevel | None
    randomness: str | None
    program: NotRequired[bool]
    address: NotRequired[str]  # at a public table only, so that it can be barred


class Series(TypedDict):
    """What a rematch has from the games before it."""

    game: int  # from 2
    held: list[tuple[int, str]]  # the people's seats and names
    host: str
    wins: dict[str, int]  # by `name_key`


class Made(TypedDict):
    kind: Literal["made"]
    rules: int
    cards: bytes  # the catalogue, in msgpack
    secret: str
    seeded: bool
    seats: int
    public: bool
    clock_seconds: int | None
    members: list[tuple[int, Newcomer]]  # each with their seat
    stand_ins: NotRequired[bool]
    series: NotRequired[Series]


class Seated(Newcomer):
    """Takes their held seat, or the lowest free one. The last begins the game, but no rematch."""

    kind: Literal["joined"]


class Contributed(TypedDict):
    kind: Literal["contributed"]
    member: int
    randomness: str


class Changed(TypedDict):
    kind: Literal["left", "freed", "stand_in", "back", "asked"]
    member: int
    barred: NotRequired[bool]  # with `freed`


class Declined(TypedDict):
    """At a rematch: the person for whom this seat was held has left the last game's table."""

    kind: Literal["declined"]
    seat: int


class Started(TypedDict):
    kind: Literal["started"]


class Moved(Move):
    kind: Literal["moved"]


class Rematched(TypedDict):
    kind: Literal["rematched"]
    seat: int
    table: str


Entry = Made | Seated | Contributed | Changed | Declined | Started | Moved | Rematched

_KINDS = {kind for entry in get_args(Entry) for kind in get_args(entry.__annotations__["kind"])}
_A_MOVE = b"\x84" + MSGPACK.encode({"kind": "moved"})[1:]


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
    return _decode_move(payload) if payload.startswith(_A_MOVE) else _decode(payload)


def _decode(payload: bytes) -> Entry:
    entry = cast(Entry, MSGPACK.decode(payload))
    if entry["kind"] not in _KINDS:
        raise TooNew
    return entry


# There are only a few thousand different moves, so all tables' histories share them.
_decode_move = lru_cache(maxsize=8192)(_decode)
