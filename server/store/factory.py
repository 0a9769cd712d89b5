"""From what `--db` says to an open store."""

from pathlib import Path

from server.store.base import CannotOpen, Store
from server.store.sqlite.store import SqliteStore


async def open_store(db: str | Path) -> Store:
    if "://" not in str(db):
        return await SqliteStore.open(Path(db))
    if not str(db).startswith(("postgresql://", "postgres://")):
        raise CannotOpen("the database must be a file's path or a postgresql:// URL")
    try:
        from server.store.postgres.store import PostgresStore
    except ImportError:
        raise CannotOpen(
            "PostgreSQL needs asyncpg: run `pip install asyncpg` in ladri's environment"
        ) from None
    return await PostgresStore.open(str(db))
