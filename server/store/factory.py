"""From what `--db` says to an open store. No message here quotes it: it may hold a password."""

import re
from pathlib import Path

from server.store.base import CannotOpen
from server.store.sqlite.database import Sqlite
from server.store.store import Store

# What was meant for a database server, and must not become the name of a new file: another kind
# of URL, one that is mistyped or has lost its scheme, or settings such as "host=db user=ladri".
_NOT_A_PATH = re.compile(
    r""".*:// | \s*postgres(ql)?: | \w+:[^/\\]+@
    | [\s"']*(host(addr)?|port|user|password|dbname|database|service|server|sslmode)\s*=
    | [^/\\]*[\s;]password\s*=""",
    re.IGNORECASE | re.VERBOSE,
)


def sqlite_file(db: str | Path) -> Path | None:
    """None for PostgreSQL. Raises CannotOpen."""
    if str(db).startswith(("postgresql://", "postgres://")):
        return None
    if _NOT_A_PATH.match(str(db)):
        raise CannotOpen(
            "the database must be a file's path, or a URL such as "
            "postgresql://USER:PASSWORD@HOST/DATABASE"
        )
    return Path(db)


async def open_store(db: str | Path, *, as_visitor: bool = False) -> Store:
    """A visitor, such as `ladri admin`, runs beside a server. It never creates or migrates."""
    if path := sqlite_file(db):
        return Store(await Sqlite.open(path, as_visitor))
    try:
        from server.store.postgres.database import Postgres
    except ImportError:
        raise CannotOpen(
            "PostgreSQL needs asyncpg: run `pip install asyncpg` in ladri's environment"
        ) from None
    return Store(await Postgres.open(str(db), as_visitor))
