"""The rows that a store keeps, the ways in which it fails, and what it needs of a database.

StoreError
    Unavailable   it failed, and certainly changed nothing
    Uncertain     it failed, and may have been saved all the same
    Damaged       a log cannot be read as it was written
    Full          there are too many unfinished tables
    CannotOpen    the database cannot be used at all
        InUse     ... because another server has it

All times are whole seconds since the epoch.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from server.store.peers import Peers

SCHEMA_VERSION = 3
MAX_CHAT_LINES = 50

# The values of `Summary.keep`. They are stored, and the schemas' indexes depend on them.
DROP_FIRST, DROP_LAST, NEVER_DROP = 0, 1, 2

# A lobby that everyone has left is "deserted": it counts against no quota. A finished game becomes
# a "result" when its log expires: its `head` is then 0, and only its summary is left.
Phase = Literal["lobby", "deserted", "playing", "over", "result"]


class StoreError(Exception):
    pass


class Unavailable(StoreError):
    pass


class Uncertain(StoreError):
    pass


class Damaged(StoreError):
    pass


class Full(StoreError):
    def __init__(self, message: str, origin: str | None = None) -> None:
        super().__init__(message)
        self.origin = origin  # the address whose quota is used up; None for the whole server's


class CannotOpen(StoreError):
    pass


class InUse(CannotOpen):
    pass


class SeatRow(NamedTuple):
    seat: int
    name: str
    player: str | None
    details: bytes


class Summary(NamedTuple):
    """What is known of a table without reading its log."""

    phase: Phase
    listing: bytes | None  # None keeps the table off the public list
    about: bytes
    keep: int  # whether it may be deleted to make room: DROP_FIRST, DROP_LAST or NEVER_DROP
    slow: bool  # it stays listed with nobody there, and as a lobby it is kept as long as a game
    seats: list[SeatRow]

    def seat_rows(self, at: int) -> list[tuple[object, ...]]:
        """The seats, each with an `ended_at`. An unfinished game's is huge, so it sorts newest."""
        return [(*seat, at if self.phase == "over" else 2**62) for seat in self.seats]


class Row(NamedTuple):
    """An entry, and what it changes beside the log."""

    table: int
    number: int  # from 1
    body: bytes  # unlike any other body, so that its writer can recognise it
    at: int
    to_act: int | None = None  # the seat whose decision it now is
    due_at: int | None = None  # when the table's slow clock next needs attention
    summary: Summary | None = None  # None leaves it as it was


class NewTable(NamedTuple):
    """A table with its first entry."""

    code: str
    creator: bytes  # the host's hashed token, or "rematch ID"; unique, so a retry makes no second
    origin: str | None  # the address whose quota it counts against
    body: bytes
    at: int
    summary: Summary
    chat_from: int | None = None  # the table whose chat it starts with a copy of


class ChatRow(NamedTuple):
    table: int
    line: bytes
    player: str | None


class Player(NamedTuple):
    """A group of linked keys. Each key has a public id, which is what logs and seats store."""

    id: str  # the id that stands for the whole group
    ids: tuple[str, ...]


class StoredGame(NamedTuple):
    id: int
    code: str
    phase: Phase
    to_act: int | None
    active_at: int
    about: bytes  # empty, like `seats`, until a table of schema 2 gets its next summary
    seats: list[SeatRow]  # each `player` is the id that stands for their group
    has_log: bool


class Quota(NamedTuple):
    """How many unfinished tables there may be."""

    per_origin: int
    total: int


def check_version(found: int, name: str, *, may_be_older: bool) -> None:
    if found < SCHEMA_VERSION and not may_be_older:
        raise CannotOpen(f"this release of ladri has not served {name} yet: start the server first")
    if found > SCHEMA_VERSION:
        raise CannotOpen(
            f"{name} was made by a newer ladri (schema {found}; this one knows {SCHEMA_VERSION}) "
            "and was left untouched: upgrade ladri"
        )


class Database(ABC):
    """What SQLite and PostgreSQL each do in their own way. The rest is written once, in SQL.

    That SQL is PostgreSQL's, kept to what SQLite also takes once three things are respelled:
    `$1`, `= ANY($1)` with a list, and `FOR UPDATE SKIP LOCKED`. Each call is one transaction.
    """

    peers: Peers | None = None  # None if no other node can share this database

    @abstractmethod
    async def read(self, query: str, *values: object, urgent: bool = False) -> Sequence[Any]:
        """The rows of a SELECT. An urgent read is part of a move, so it skips the reads' queue."""

    @abstractmethod
    async def change(self, statement: str, *values: object) -> int:
        """Run an INSERT, UPDATE or DELETE. Returns how many rows it changed."""

    @abstractmethod
    async def create(self, table: NewTable) -> bool:
        """False if its code or its creator is taken."""

    @abstractmethod
    async def append(self, rows: list[Row]) -> bool:
        """Commit each row that comes next in its log. True if they all did."""

    @abstractmethod
    async def add_chat(self, rows: list[ChatRow]) -> None:
        """Add the lines whose tables have a log, and keep only the latest lines of each."""

    @abstractmethod
    async def scrub(self, *, erased: bool) -> None:
        """Remove what has been deleted from the files too, where that is up to the server.

        Call it when something has just been erased, and otherwise about once a minute.
        """

    @abstractmethod
    async def close(self) -> None: ...
