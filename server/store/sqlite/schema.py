"""The layout of a SQLite file. Each migration makes the next version, and drops no data."""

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

# The UPDATE finds the slow tables of earlier releases, so that they are never dropped to make room
# and their clocks begin to run. A first entry is MessagePack, in which a clock of 3,600 s or more
# begins with the bytes cd0e10 or higher.
_VERSION_3 = """
ALTER TABLE tables ADD to_act INTEGER;
ALTER TABLE tables ADD due_at INTEGER;
ALTER TABLE tables ADD about BLOB;
ALTER TABLE tables ADD keep INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tables ADD slow INTEGER NOT NULL DEFAULT 0;
UPDATE tables SET keep = 2, slow = 1, due_at = CASE phase WHEN 'playing' THEN 0 END
WHERE phase IN ('lobby', 'playing') AND x'cd0e10' <= (
    SELECT substr(body, instr(body, CAST('clock_seconds' AS BLOB)) + 13, 3)
    FROM entries WHERE table_id = id AND number = 1
);
DROP INDEX unfinished;
DROP INDEX listed;
DROP INDEX expiry;
CREATE INDEX expiry ON tables (slow, phase, swept_at);
CREATE INDEX due ON tables (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX spare ON tables (keep, swept_at) WHERE phase IN ('lobby', 'playing') AND keep < 2;
CREATE INDEX listed ON tables (phase = 'lobby', id) WHERE slow AND listing IS NOT NULL;

ALTER TABLE chat ADD player TEXT;
CREATE INDEX speakers ON chat (player) WHERE player IS NOT NULL;
CREATE TABLE seats (
    table_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    name TEXT NOT NULL,
    player TEXT,
    details BLOB NOT NULL,
    ended_at INTEGER NOT NULL,
    PRIMARY KEY (table_id, seat)
) WITHOUT ROWID;
CREATE INDEX seated ON seats (player, ended_at) WHERE player IS NOT NULL;
CREATE TRIGGER delete_seats AFTER DELETE ON tables BEGIN
    DELETE FROM seats WHERE table_id = old.id;
END;
CREATE TRIGGER delete_log AFTER UPDATE OF phase ON tables WHEN new.head = 0 BEGIN
    DELETE FROM entries WHERE table_id = old.id;
    DELETE FROM chat WHERE table_id = old.id;
END;

CREATE TABLE keys (
    hash TEXT PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    swept_at INTEGER NOT NULL
);
CREATE INDEX owners ON keys (owner);
CREATE INDEX key_expiry ON keys (swept_at);
CREATE TABLE subscriptions (
    endpoint TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    p256dh TEXT NOT NULL,
    auth TEXT NOT NULL,
    language TEXT NOT NULL,
    site TEXT NOT NULL,
    made_at INTEGER NOT NULL
);
CREATE INDEX subscribers ON subscriptions (player);
CREATE TRIGGER delete_subscriptions AFTER DELETE ON keys BEGIN
    DELETE FROM subscriptions WHERE player = old.id;
END;
CREATE TABLE secrets (name TEXT PRIMARY KEY, secret BLOB NOT NULL);

CREATE TABLE bans (who TEXT PRIMARY KEY, code TEXT, seat INTEGER, made_at INTEGER NOT NULL);
CREATE TABLE orders (
    id TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    seat INTEGER,
    token BLOB,
    answer TEXT
);
"""


def migrate(db: sqlite3.Connection, version: int) -> None:
    for reached, script in enumerate([_VERSION_1, _VERSION_2, _VERSION_3][version:], version + 1):
        db.executescript(f"BEGIN; {script} PRAGMA user_version = {reached}; COMMIT")
