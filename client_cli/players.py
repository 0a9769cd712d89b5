"""Who this user is at each server: a key, the server's password, and whom they have muted."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator

from client_cli.invite import Invite
from client_cli.stored import Unreadable, read_folder, read_stored, state_path, write_private
from protocol.client_messages import Key

_FORMAT, _VERSION = "ladri-player", 1


def _normal_address(address: str) -> str:
    """The scheme is kept, so that a key made for wss:// is never sent unencrypted to ws://."""
    url = urlsplit(Invite.parse(address).server)
    host = url.netloc.lower().removesuffix(":443" if url.scheme == "wss" else ":80")
    return f"{url.scheme}://{host}{url.path}"


@dataclass
class Player:
    server: Annotated[str, AfterValidator(_normal_address)]
    key: Key
    profile: str = ""  # empty for the user; for one of their bots, its name
    password: str | None = None
    ca: str | None = None
    muted: list[str] = field(default_factory=list)  # the ids of other players

    @property
    def path(self) -> Path:
        return state_path("players", f"{self.server} {self.profile}")

    @contextmanager
    def changing(self) -> Iterator[Self]:
        """Save a change without undoing those that other windows have saved meanwhile."""
        with suppress(Unreadable):
            vars(self).update(vars(read_stored(self.path, _FORMAT, _VERSION, Player)))
        yield self
        with suppress(OSError):  # saving a seat fails too, and that warns the user
            write_private(self.path, _FORMAT, _VERSION, asdict(self))


def player_at(server: Invite, profile: str = "") -> Player:
    """Made and saved on first use. Raises Unreadable rather than replace a damaged key."""
    player = Player(_normal_address(server.server), secrets.token_urlsafe(32), profile)
    players, problems = saved_players()
    for problem in problems:
        if problem.values["path"] == player.path:
            raise problem
    if saved := [each for each in players if each.path == player.path]:
        return saved[0]
    with player.changing():
        return player


def saved_players() -> tuple[list[Player], list[Unreadable]]:
    """The latest first, and what is wrong with the files that cannot be read."""
    return read_folder("players", _FORMAT, _VERSION, Player, lambda player: player.path)
