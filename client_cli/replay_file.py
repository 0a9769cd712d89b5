"""Replays: fetched from a server, and kept as files."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from client_cli.connection import Connection, Options
from client_cli.invite import Invite
from client_cli.stored import read_stored, state_files, state_folder
from protocol.client_messages import GetReplay
from protocol.replay import REPLAY_VERSION, Replay
from protocol.text import CODE_ALPHABET


async def fetch_replay(invite: Invite, options: Options | None = None) -> Replay:
    request = GetReplay(type="get_replay", table=invite.code)
    answer = await Connection.ask(invite, request, **options or {})
    replay: Replay = answer["replay"]
    return replay


def read_replay(path: Path) -> Replay:
    return read_stored(path, "ladri-replay", REPLAY_VERSION, Replay)


def write_replay(replay: Replay, path: Path) -> None:
    """One move a line, in ASCII, which no editor mangles. Never over another file."""
    head = json.dumps({key: value for key, value in replay.items() if key != "moves"}, indent=1)
    moves = ",\n".join(f"  {json.dumps(move)}" for move in replay["moves"])
    with path.open("x", encoding="ascii") as file:
        file.write(f'{head[:-2]},\n "moves": [\n{moves}\n ]\n}}\n')


def free_path(replay: Replay) -> Path:
    """A file name that is not yet used in the current folder."""
    stem = _stem(replay)
    paths = (Path(f"{stem}-{copy}.json" if copy > 1 else f"{stem}.json") for copy in count(1))
    return next(path for path in paths if not path.exists())


def keep_replay(replay: Replay) -> None:
    """Add a game to those that `ladri replay` offers, unless it is there or cannot be saved."""
    with suppress(OSError):
        write_replay(replay, state_folder("replays") / f"{_stem(replay)}.json")


def kept_replays() -> list[Path]:
    """The latest first."""
    return state_files("replays")


def _stem(replay: Replay) -> str:
    """Only a code's own characters are kept, so that a server cannot choose the file's folder."""
    return "ladri-" + "".join(char for char in replay["table"][:16] if char in CODE_ALPHABET)
