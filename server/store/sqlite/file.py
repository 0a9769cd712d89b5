"""Opening a SQLite file for one server: checked, locked, migrated and set up to be durable."""

import os
import sqlite3
from contextlib import ExitStack, suppress
from pathlib import Path

from server.monitoring import log
from server.store.base import CannotOpen, InUse, check_version
from server.store.sqlite.schema import APPLICATION_ID, migrate

FILE_ERRORS = (OSError, sqlite3.Error, RuntimeError, ValueError)  # the last two: pathlib

BUSY_TIMEOUT = 0.5  # for another program's write lock
_INCREMENTAL = 2
_WAL_KEPT = 8 * 2**20  # it grows past this only while a backup reads


def open_file(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """It stays open and locked until the stack is closed. Raises CannotOpen."""
    try:
        path = path.expanduser().resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        _lock(path, stack)
        if not path.exists():
            path.touch(0o600)  # it holds the secrets of games under way
        if not os.access(path, os.R_OK | os.W_OK):
            raise CannotOpen(f"this user may not write to {path}: check its owner and mode")
        db = sqlite3.connect(path, timeout=BUSY_TIMEOUT, isolation_level=None)
        stack.callback(db.close)
        _set_up(db, read_version(db, path))
    except FILE_ERRORS as problem:
        raise CannotOpen(f"cannot open the database {path}: {cause_of(problem)}") from None
    return db


def read_version(db: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file. Refuses one that this release must not touch."""
    owner, version, objects = db.execute(
        """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
        FROM pragma_application_id, pragma_user_version"""
    ).fetchone()
    if objects and owner != APPLICATION_ID:
        raise CannotOpen(f"{path} is another program's database, and was left untouched")
    check_version(version, str(path))
    return int(version) if objects else 0


def cause_of(problem: Exception) -> str:
    return getattr(problem, "strerror", None) or str(problem)


def _set_up(db: sqlite3.Connection, version: int) -> None:
    db.execute(f"PRAGMA auto_vacuum = {_INCREMENTAL}")
    db.execute("PRAGMA journal_mode = WAL")
    db.execute(f"PRAGMA journal_size_limit = {_WAL_KEPT}")
    db.execute("PRAGMA wal_autocheckpoint = 250")  # moves wait for one: the default takes 20 ms
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # macOS needs it to reach the disk
    db.execute("PRAGMA secure_delete = ON")  # what is deleted is overwritten with zeros
    migrate(db, version)
    if db.execute("PRAGMA auto_vacuum").fetchone() != (_INCREMENTAL,):
        log.info("rewriting the database once, so that it can give space back")
        try:
            db.execute("VACUUM")
        except sqlite3.OperationalError as problem:
            log.warning("the database was not rewritten; the next start tries again: %s", problem)
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    db.execute("PRAGMA temp_store = MEMORY")  # only now: VACUUM would copy the whole file there


def _lock(path: Path, stack: ExitStack) -> None:
    """Hold a second, empty database: a lock that works everywhere, and dies with us."""
    lock_path = path.with_name(path.name + "-lock")
    lock = sqlite3.connect(lock_path, timeout=0, isolation_level=None)
    stack.callback(lock.close)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as problem:
        if problem.sqlite_errorname != "SQLITE_BUSY":
            raise
        raise InUse(f"another ladri server is using {path}") from None
    stack.callback(_remove, lock_path)


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open
        path.unlink()
