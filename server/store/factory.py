"""From what `--db` says to an open store."""

from pathlib import Path

from server.store.base import CannotOpen
from server.store.sqlite.database import Sqlite
from server.store.store import Store


async def open_store(db: str | Path) -> Store:
    if "://" not in str(db):
        return Store(await Sqlite.open(Path(db)))
    if not str(db).startswith(("postgresql://", "postgres://")):
        raise CannotOpen("the database must be a file's path or a postgresql:// URL")
    try:
        from server.store.postgres.database import Postgres
    except ImportError:
        raise CannotOpen(
            "PostgreSQL needs asyncpg: run `pip install asyncpg` in ladri's environment"
        ) from None
    return Store(await Postgres.open(str(db)))
