import os
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from server.store.base import CannotOpen, InUse
from server.store.factory import open_store, sqlite_file
from tests.programs import free_port
from tests.server.store.databases import pragma, restore, sql


async def test_a_file_is_private_durable_and_for_one_server_at_a_time(tmp_path):
    path = tmp_path / "new" / "ladri.sqlite"
    store = await open_store(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert await pragma(store, "synchronous") == (2,)
    (tmp_path / "alias").symlink_to(path)
    for same in (path, tmp_path / "alias"):
        with pytest.raises(InUse, match="another ladri server"):
            await open_store(same)
    await store.close()
    assert list(path.parent.iterdir()) == [path]
    await (await open_store(path)).close()


@pytest.mark.parametrize(
    ("change", "cause"),
    [("user_version = 4", "newer ladri"), ("application_id = 5", "another program's")],
)
async def test_a_newer_or_foreign_file_is_refused_untouched(tmp_path, change, cause):
    path = tmp_path / "ladri.sqlite"
    await (await open_store(path)).close()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(CannotOpen, match=cause):
        await open_store(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


async def test_a_file_that_belongs_to_another_user_is_refused_at_the_start(tmp_path, monkeypatch):
    await (await open_store(tmp_path / "restored.sqlite")).close()
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write to anything
    with pytest.raises(CannotOpen, match="check its owner"):
        await open_store(tmp_path / "restored.sqlite")


async def test_what_is_no_database_gets_a_plain_message_without_a_password(tmp_path):
    (tmp_path / "notes.txt").write_text("shopping list\n" * 20)
    for db, cause in [
        (tmp_path / "notes.txt", "not a database"),
        (tmp_path, "cannot open"),
        ("/", "cannot open"),
        ("~no-such-user/x", "cannot open"),
        (tmp_path / "notes.txt" / "below", "cannot open"),
        ("mysql://u:hunter2@127.0.0.1/x", "postgresql://"),
        ("postgresql://u:hunter2@127.0.0.1:x/x", "not a valid"),
        (f"postgresql://u:hunter2@127.0.0.1:{free_port()}/x", "cannot use"),
    ]:
        with pytest.raises(CannotOpen, match=cause) as refused:
            await open_store(db)
        assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    "text",
    [
        "host=db user=ladri password=hunter2",
        " 'dbname = ladri password=hunter2'",
        "connect_timeout=5 password=hunter2",
        "Server=db;Password=hunter2",
        "ladri:hunter2@db/ladri",
        "postgresql:/ladri:hunter2@db/ladri",
        " postgresql://ladri:hunter2@db/ladri",
    ],
)
async def test_what_is_meant_for_a_database_server_never_names_a_file(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CannotOpen, match="postgresql://USER:PASSWORD@HOST") as refused:
        await open_store(text)
    assert ("hunter2" in str(refused.value), list(tmp_path.iterdir())) == (False, [])


@pytest.mark.parametrize("path", ["host.sqlite", "./host=a", "a=b/c", "C:\\me@home\\db", "a@b"])
def test_an_odd_path_is_still_a_file(path):
    assert sqlite_file(path) == Path(path)


async def test_an_old_sqlite_is_named_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 29, 0))
    with pytest.raises(CannotOpen, match=r"needs SQLite 3\.30 or later"):
        await open_store(tmp_path / "db")
    assert list(tmp_path.iterdir()) == []


async def test_a_visitor_neither_makes_nor_migrates_a_database(db):
    with pytest.raises(CannotOpen, match=r"No such file|start the server first"):
        await open_store(db, as_visitor=True)
    await restore("1.1.0", db)
    before = await sql(db, "SELECT * FROM tables")
    with pytest.raises(CannotOpen, match="start the server first"):
        await open_store(db, as_visitor=True)
    assert await sql(db, "SELECT * FROM tables") == before
