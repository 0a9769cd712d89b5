"""Reading the JSON files that we wrote, after people and their editors have had them."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

Shape = TypeVar("Shape")

_MOST_BYTES = 16 * 2**20


class Unreadable(Exception):
    """`cause` names a phrase of the section `file`, and `values` fill it in."""

    def __init__(self, path: Path, cause: str, **values: object) -> None:
        super().__init__(f"{path}: {cause} {values}")
        self.cause = cause
        self.values = {"path": path, **values}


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


def modified(path: Path) -> str:
    """When a file was last written, as a list shows it."""
    return f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}"
