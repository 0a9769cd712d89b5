import os
import sqlite3
import stat
from contextlib import closing

import pytest

from server.store.base import CannotOpen, InUse
from server.store.factory import open_store
from tests.programs import free_port


async def test_a_file_is_private_durable_and_for_one_server_at_a_time(tmp_path):
    path = tmp_path / "new" / "ladri.sqlite"
    store = await open_store(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert await store._run(lambda: store._db.execute("PRAGMA synchronous").fetchone()) == (2,)
    (tmp_path / "alias").symlink_to(path)
    for same in (path, tmp_path / "alias"):
        with pytest.raises(InUse, match="another ladri server"):
            await open_store(same)
    await store.close()
    assert list(path.parent.iterdir()) == [path]
    await (await open_store(path)).close()


@pytest.mark.parametrize(
    ("change", "cause"),
    [("user_version = 3", "newer ladri"), ("application_id = 5", "another program's")],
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
