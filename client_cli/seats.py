"""Saved seats: all that `ladri resume` needs, one private file each."""

import json
import os
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Self

import platformdirs
from pydantic import AfterValidator, Field

from client_cli.invite import Invite
from client_cli.stored import Unreadable, read_stored
from protocol.cards import Hex256
from protocol.client_messages import BotLevel
from protocol.server_messages import Company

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

    @property
    def database(self) -> Path:
        return state_folder("games") / f"{self.game}.db"


@dataclass
class TableSetup:
    """What to ask for, kept until the server has answered."""

    seats: int
    bots: list[BotLevel]
    public: bool = False
    clock_seconds: int | None = None
    stand_ins: bool = True


@dataclass
class Progress:
    """How a game stood when it was last seen."""

    rivals: list[str]
    phase: str
    round: int | None = None
    to_act: str | None = None  # a name

    @classmethod
    def of(cls, table: Company, name: str, round_: int | None, to_act: int | None) -> Self:
        names = {player["seat"]: player["name"] for player in table["players"]}
        rivals = [other for other in names.values() if other != name]
        return cls(rivals, table["phase"], round_, None if to_act is None else names.get(to_act))


@dataclass
class SavedSeat:
    invite: Address
    name: str
    token: str
    new_table: TableSetup | None = None
    own_server: OwnServer | None = None
    ca: str | None = None
    commitment: Hex256 | None = None
    randomness: Hex256 | None = None
    step: int | None = None  # the last that was shown
    progress: Progress | None = None
    muted: list[str] = field(default_factory=list)

    @property
    def code(self) -> str:
        return Invite.parse(self.invite).code

    @property
    def path(self) -> Path:
        return state_folder("seats") / f"{sha256(self.token.encode()).hexdigest()[:16]}.json"

    @property
    def is_saved(self) -> bool:
        with suppress(OSError):
            return self.path.exists()
        return False

    def for_rematch(self) -> "SavedSeat":
        own, token = self.own_server, new_token()
        return SavedSeat("", self.name, token, own_server=own, ca=self.ca, muted=self.muted)

    def save(self) -> None:
        """Whole or not at all, and for this user's eyes only."""
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)  # or fail with the true cause
        draft = self.path.with_suffix(f".{os.getpid()}.tmp")
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with os.fdopen(os.open(draft, flags, 0o600), "w", encoding="utf-8") as file:
            json.dump({"format": _FORMAT, "version": _VERSION, **asdict(self)}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)

    def forget(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def new_token() -> str:
    return secrets.token_urlsafe(32)


def saved_seats() -> tuple[list[SavedSeat], list[Unreadable]]:
    """The seats, the latest first, and what is wrong with the files that cannot be read."""
    found, problems = [], []
    for path in state_files("seats", "*.json"):
        try:
            seat = read_stored(path, _FORMAT, _VERSION, SavedSeat)
            found.append((path.stat().st_mtime, seat))
            if path != seat.path:  # copied here under another name
                path.replace(seat.path)
        except Unreadable as problem:
            problems.append(problem)
        except FileNotFoundError:  # its game has just ended in another terminal
            continue
    return [seat for _, seat in sorted(found, key=lambda pair: -pair[0])], problems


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


def state_folder(name: str = "") -> Path:
    """Made if it can be. If not, whoever writes there finds out why."""
    home = platformdirs.user_state_path("ladri", appauthor=False)
    with suppress(OSError):
        for folder in (home, home / name):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home / name


def state_files(folder: str, pattern: str) -> list[Path]:
    with suppress(OSError):
        return list(state_folder(folder).glob(pattern))
    return []
