"""Writing the client's JSON files, and reading them even if they were edited by hand."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from pydantic import TypeAdapter, ValidationError

from client_cli.words import Words

Shape = TypeVar("Shape")

_MOST_BYTES = 16 * 2**20


class Unreadable(Exception):
    """A file cannot be used. Its message is the phrase `file.CAUSE`, filled in with `values`."""

    def __init__(self, path: Path, cause: str, **values: object) -> None:
        self.cause = cause
        self.values = {"path": path, **values}
        super().__init__(Words("en")(f"file.{cause}", **self.values).plain)


def read_stored(path: Path, format_: str, version: int, shape: type[Shape]) -> Shape:
    """Raises Unreadable unless the file is of this format and version."""
    try:
        with path.open("rb") as file:
            # Given bytes, json copes with a BOM and with UTF-16.
            data: Any = json.loads(file.read(_MOST_BYTES))
    except OSError as problem:
        raise Unreadable(path, "unopened", why=problem.strerror) from None
    except json.JSONDecodeError as problem:
        raise Unreadable(path, "not_json", line=problem.lineno, column=problem.colno) from None
    except (ValueError, RecursionError):
        raise Unreadable(path, "not_text") from None
    if not isinstance(data, dict) or data.get("format") != format_:
        raise Unreadable(path, "other_format", format=format_)
    if isinstance(data.get("version"), int) and data["version"] > version:
        raise Unreadable(path, "newer")
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as problems:
        field = ".".join(map(str, problems.errors()[0]["loc"]))
        raise Unreadable(path, "bad_field", field=field) from None


def read_folder(
    folder: str, format_: str, version: int, shape: type[Shape], path_of: Callable[[Shape], Path]
) -> tuple[list[Shape], list[Unreadable]]:
    """The contents of a folder's files, the latest first, and the files that cannot be read."""
    found, problems = [], []
    for path in state_files(folder):
        try:
            value = read_stored(path, format_, version, shape)
        except Unreadable as problem:
            problems.append(problem)
            continue
        proper = path_of(value)
        if path != proper and not proper.exists():  # it was copied here under another name
            with suppress(OSError):  # in a read-only folder it can still be used
                path.replace(proper)
        elif path != proper:
            continue
        found.append(value)
    return found, problems


def write_private(path: Path, format_: str, version: int, fields: Mapping[str, object]) -> None:
    """Write a file whole or not at all, readable by this user only. Raises OSError."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    with os.fdopen(os.open(draft, flags, 0o600), "w", encoding="utf-8") as file:
        json.dump({"format": format_, "version": version, **fields}, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def state_folder(name: str = "") -> Path:
    """A folder for our files, made if possible. If not, writing there raises the error later."""
    home = platformdirs.user_state_path("ladri", appauthor=False)
    with suppress(OSError):
        for folder in (home, home / name):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home / name


def state_files(folder: str, pattern: str = "*.json") -> list[Path]:
    """The latest first."""
    found = []
    with suppress(OSError):
        for path in state_folder(folder).glob(pattern):
            with suppress(FileNotFoundError):  # another window has just deleted it
                found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]


def state_path(folder: str, subject: str) -> Path:
    """The file about this subject. Its name is a hash, since the subject may be a secret."""
    return state_folder(folder) / f"{sha256(subject.encode()).hexdigest()[:16]}.json"


def modified(path: Path) -> str:
    """When a file was last written, as a list shows it."""
    return f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}"
