"""Saved seats: all that `ladri resume` needs, one private file each."""

import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from client_cli.invite import Invite
from client_cli.stored import (
    Unreadable,
    read_folder,
    state_files,
    state_folder,
    state_path,
    write_private,
)
from protocol.cards import Hex256
from protocol.client_messages import BotLevel

_FORMAT, _VERSION = "ladri-seat", 1
_DAY = 24 * 3600

Address = Annotated[str, AfterValidator(lambda text: str(Invite.parse(text)))]


@dataclass
class OwnServer:
    """The embedded server of `ladri play` or `ladri host`."""

    shared: bool  # whether it is for guests too
    port: Annotated[int, Field(ge=0, le=65535)] = 0
    bot_delay: Annotated[float, Field(ge=0, le=60)] = 0.7
    game: Annotated[str, Field(pattern=r"^[0-9a-f]+$")] = field(
        default_factory=lambda: secrets.token_hex(8)
    )
    tunnel: bool = False  # whether guests come through a quick tunnel
    public_url: Address | None = None
    told: list[str] = field(default_factory=list)  # the names of those who have seen the result

    @property
    def database(self) -> Path:
        return state_folder("games") / f"{self.game}.db"


@dataclass
class TableSetup:
    """The table to create, kept until the server has made it."""

    seats: int
    bots: list[BotLevel]
    public: bool = False
    clock_seconds: int | None = None
    stand_ins: bool = True
    deck: str | None = None
    deck_text: str | None = None


@dataclass
class Progress:
    """How a game stood when it was last seen."""

    rivals: list[str]
    phase: str
    round: int | None = None
    to_act: str | None = None  # a name


@dataclass
class SavedSeat:
    invite: Address
    name: str
    token: str  # empty if our player key alone opens the seat
    new_table: TableSetup | None = None
    own_server: OwnServer | None = None
    ca: str | None = None
    commitment: Hex256 | None = None
    randomness: Hex256 | None = None
    step: int | None = None  # the last that was shown
    progress: Progress | None = None
    muted: list[str] = field(default_factory=list)  # the names of people who have no key

    @property
    def code(self) -> str:
        return Invite.parse(self.invite).code

    @property
    def path(self) -> Path:
        return state_path("seats", self.token or f"{self.code} {self.name}")

    @property
    def is_saved(self) -> bool:
        with suppress(OSError):
            return self.path.exists()
        return False

    def for_rematch(self) -> "SavedSeat":
        own, token = self.own_server, new_token()
        return SavedSeat("", self.name, token, own_server=own, ca=self.ca, muted=self.muted)

    def save(self) -> None:
        write_private(self.path, _FORMAT, _VERSION, asdict(self))

    def forget(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def new_token() -> str:
    return secrets.token_urlsafe(32)


def saved_seats() -> tuple[list[SavedSeat], list[Unreadable]]:
    """The seats, the latest first, and what is wrong with the files that cannot be read."""
    return read_folder("seats", _FORMAT, _VERSION, SavedSeat, lambda seat: seat.path)


def discard_games(finished: OwnServer) -> None:
    """Delete this database, and any that a crash left behind, unless a saved seat needs it."""
    seats, problems = saved_seats()
    needed = {seat.own_server.game for seat in seats if seat.own_server}
    for path in state_files("games", "*"):
        game = path.name.partition(".")[0]
        with suppress(OSError):
            stray = not problems and time.time() - path.stat().st_mtime > 7 * _DAY
            if game not in needed and (game == finished.game or stray):
                path.unlink()


def is_newcomer() -> bool:
    """Whether this user has yet to finish a game."""
    return not state_files("", "has-played")


def note_game_played() -> None:
    with suppress(OSError):
        (state_folder() / "has-played").touch()
