"""The seats of a bot that stays on a server, one private file each, for after its restart."""

import json
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import click
import platformdirs
from typing_extensions import TypedDict

from client_cli.stored import Unreadable, read_stored

_FORMAT, _VERSION = "ladri-bot-seat", 1


class KeptSeat(TypedDict):
    table: str
    token: str


class KeptSeats:
    def __init__(self, server: str, name: str) -> None:
        bots = platformdirs.user_state_path("ladri", appauthor=False) / "bots"
        self._folder = bots / _digest(f"{server} {name}")

    def __iter__(self) -> Iterator[KeptSeat]:
        for path in sorted(self._folder.glob("*.json")):
            try:
                yield read_stored(path, _FORMAT, _VERSION, KeptSeat)
            except Unreadable:
                click.echo(f"Skipped {path}, which cannot be read.", err=True)

    def keep(self, table: str, token: str) -> None:
        seat = {"format": _FORMAT, "version": _VERSION, "table": table, "token": token}
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path(token).touch(mode=0o600)
            self._path(token).write_text(json.dumps(seat), encoding="ascii")
        except OSError as problem:
            click.echo(f"This seat will not survive a restart: {problem}", err=True)

    def forget(self, token: str) -> None:
        with suppress(OSError):
            self._path(token).unlink()

    def _path(self, token: str) -> Path:
        return self._folder / f"{_digest(token)}.json"


def _digest(text: str) -> str:
    return sha256(ascii(text).encode()).hexdigest()[:16]
