"""Opening a SQLite file. For its one server it is locked, migrated and set up to be durable."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from server.monitoring import log
from server.store.base import CannotOpen, InUse, check_version
from server.store.sqlite.schema import APPLICATION_ID, migrate

# pathlib raises RuntimeError for an unknown user's home folder, and ValueError for a NUL in a path.
FILE_ERRORS = (OSError, sqlite3.Error, RuntimeError, ValueError)

BUSY_TIMEOUT = 0.5  # how long the server waits for another program's write lock

_OLDEST_SQLITE = (3, 30)
_INCREMENTAL = 2


def open_file(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """It stays open and locked until the stack is closed. Raises CannotOpen."""
    _check_library()
    try:
        path = path.expanduser().resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        _lock(path, stack)
        if not path.exists():
            path.touch(0o600)  # it holds the secrets of games under way
        if not os.access(path, os.R_OK | os.W_OK):
            raise CannotOpen(f"this user may not write to {path}: check its owner and mode")
        db = sqlite3.connect(
            path, timeout=BUSY_TIMEOUT, isolation_level=None, cached_statements=256
        )
        stack.callback(db.close)
        _set_up(db, read_version(db, path))
    except FILE_ERRORS as problem:
        raise CannotOpen(f"cannot open the database {path}: {cause_of(problem)}") from None
    return db


def visit_file(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """Open a file that a server may be using, until the stack is closed. Raises CannotOpen."""
    _check_library()
    try:
        found = path.expanduser().resolve(strict=True)
        db = stack.enter_context(closing(sqlite3.connect(found, isolation_level=None)))
        check_version(read_version(db, path), str(path), may_be_older=False)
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
    check_version(version, str(path), may_be_older=True)
    return int(version) if objects else 0


def cause_of(problem: Exception) -> str:
    return getattr(problem, "strerror", None) or str(problem)


def _check_library() -> None:
    with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.OperationalError):
        db.execute("SELECT json('0')")  # before 3.38, a build could leave these functions out
        if sqlite3.sqlite_version_info >= _OLDEST_SQLITE:
            return
    raise CannotOpen(
        f"ladri needs SQLite 3.30 or later with its JSON functions, and this Python has "
        f"{sqlite3.sqlite_version}: use a newer Python or system"
    )


def _set_up(db: sqlite3.Connection, version: int) -> None:
    db.execute(f"PRAGMA auto_vacuum = {_INCREMENTAL}")
    db.execute("PRAGMA journal_mode = WAL")
    # Moves wait while a checkpoint runs, and one of the default 1,000 pages takes 20 ms.
    db.execute("PRAGMA wal_autocheckpoint = 250")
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
    # This comes last, since VACUUM would otherwise copy the whole file into memory.
    db.execute("PRAGMA temp_store = MEMORY")


def _lock(path: Path, stack: ExitStack) -> None:
    """Lock a second, empty database. That works on every system, and ends with the process."""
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
