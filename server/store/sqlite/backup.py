"""Copying a SQLite store while it is being served."""

import os
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from server.store.base import StoreError
from server.store.sqlite.file import FILE_ERRORS, cause_of, read_version


def back_up(path: Path, copy: Path) -> None:
    """The copy appears whole or not at all. Raises StoreError."""
    if os.path.lexists(copy):
        raise StoreError(f"{copy} exists, and was left untouched: choose a new name")
    with ExitStack() as stack:
        try:
            source = path.expanduser().resolve(strict=True)
            db = stack.enter_context(closing(sqlite3.connect(source)))
            if not read_version(db, path):
                raise StoreError(f"{path} is empty")
        except FILE_ERRORS as problem:
            raise StoreError(f"cannot read the database {path}: {cause_of(problem)}") from None
        try:
            _copy(db, copy.resolve())
        except FILE_ERRORS as problem:
            raise StoreError(f"cannot copy {path} to {copy}: {cause_of(problem)}") from None


def _copy(db: sqlite3.Connection, copy: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=".ladri-backup-", dir=copy.parent) as folder:
        partial = Path(folder, "partial")
        partial.touch(0o600)  # it holds the secrets of games under way
        # This reads one snapshot. SQLite's backup API would start again at every commit.
        db.execute("VACUUM INTO ?", [str(partial)])
        with partial.open("rb+") as written:
            os.fsync(written)
        partial.rename(copy)
