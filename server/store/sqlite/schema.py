"""The layout of a SQLite file. Each migration makes the next version, and only adds."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"Ladr")

_VERSION_1 = f"""
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    creator BLOB NOT NULL UNIQUE,
    origin TEXT,
    phase TEXT NOT NULL,
    listing BLOB,
    head INTEGER NOT NULL,
    active_at INTEGER NOT NULL
);
CREATE INDEX unfinished ON tables (origin) WHERE phase != 'over';
CREATE INDEX listed ON tables (phase) WHERE listing IS NOT NULL;
CREATE TABLE entries (
    table_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
"""

_VERSION_2 = """
CREATE TABLE chat (
    table_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    line BLOB NOT NULL,
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
CREATE TRIGGER delete_contents AFTER DELETE ON tables BEGIN
    DELETE FROM entries WHERE table_id = old.id;
    DELETE FROM chat WHERE table_id = old.id;
END;

ALTER TABLE tables ADD swept_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX expiry ON tables (phase, swept_at);
CREATE INDEX quota ON tables (origin) WHERE phase IN ('lobby', 'playing');

CREATE TABLE counts (phase TEXT PRIMARY KEY, tables INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO counts SELECT phase, count(*) FROM tables GROUP BY phase;
CREATE TRIGGER count_insert AFTER INSERT ON tables BEGIN
    INSERT INTO counts VALUES (new.phase, 1) ON CONFLICT (phase) DO UPDATE SET tables = tables + 1;
END;
CREATE TRIGGER count_update AFTER UPDATE OF phase ON tables BEGIN
    UPDATE counts SET tables = tables - 1 WHERE phase = old.phase;
    INSERT INTO counts VALUES (new.phase, 1) ON CONFLICT (phase) DO UPDATE SET tables = tables + 1;
END;
CREATE TRIGGER count_delete AFTER DELETE ON tables BEGIN
    UPDATE counts SET tables = tables - 1 WHERE phase = old.phase;
END;
"""


def migrate(db: sqlite3.Connection, version: int) -> None:
    for reached, script in enumerate([_VERSION_1, _VERSION_2][version:], version + 1):
        db.executescript(f"BEGIN; {script} PRAGMA user_version = {reached}; COMMIT")
