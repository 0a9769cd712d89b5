"""`ladri backup`, as its user runs it."""

import asyncio
import resource
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest
from click.testing import CliRunner

from ladri.commands import main
from server.store.factory import open_store
from tests.processes import LADRI, ServerProcess
from tests.programs import documented
from tests.server.store.databases import RELEASES
from tests.wire import advance, finish


async def weigh_down(db, megabytes):
    await (await open_store(db)).close()
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("CREATE TABLE ballast (bytes)")
        connection.executemany("INSERT INTO ballast VALUES (zeroblob(1e6))", [()] * megabytes)


@pytest.mark.skipif(sys.platform != "linux", reason="the recipe for a restore is for Linux")
@pytest.mark.slow
async def test_a_copy_made_while_games_are_played_is_private_and_they_go_on_from_it(
    tmp_path, clients
):
    db, copy = tmp_path / "served" / "server.sqlite", tmp_path / "copy.sqlite"
    await weigh_down(db, 30)
    with ServerProcess(db) as server:
        players = await clients.game(server)
        await advance(players, 3)
        backup = await asyncio.create_subprocess_exec(*LADRI, "backup", "--db", db, copy, umask=0)
        while backup.returncode is None:
            await finish(await clients.game(server), Random(0))
        await advance(players, 2)
    assert (backup.returncode, stat.S_IMODE(copy.stat().st_mode)) == (0, 0o600)
    assert sorted(tmp_path.iterdir()) == [copy, db.parent]
    with closing(sqlite3.connect(copy)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    paths = {"/var/lib/ladri": db.parent, "/path/to/copy.sqlite": copy}
    subprocess.run(["sh", "-ec", documented("operating.md", "sh", paths)], check=True)
    with ServerProcess(db) as server:
        back = [await clients.resume(server, player) for player in players]
        assert (await back[0].reach(0))["step"] == 3
        assert await finish(back)


async def test_a_disk_that_fills_leaves_no_partial_copy(tmp_path):
    db = tmp_path / "ladri.sqlite"
    await weigh_down(db, 3)
    ran = subprocess.run(
        [*LADRI, "backup", "--db", db, tmp_path / "copy"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
        capture_output=True,
        text=True,
    )
    (line,) = ran.stderr.splitlines()
    assert (ran.returncode, "cannot copy" in line, list(tmp_path.iterdir())) == (1, True, [db])


@pytest.mark.parametrize(
    ("db", "copy", "cause"),
    [
        ("absent.sqlite", "copy", "cannot read the database absent.sqlite: No such file"),
        ("notes.txt", "copy", "not a database"),
        ("empty", "copy", "is empty"),
        ("postgresql://u:hunter2@127.0.0.1/x", "copy", "pg_dump"),
        ("server.sqlite", "server.sqlite", "exists, and was left untouched"),
        ("server.sqlite", "notes.txt", "exists, and was left untouched"),
        ("server.sqlite", "absent/copy", "to absent/copy: No such file"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(tmp_path, monkeypatch, db, copy, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RELEASES / "1.0.0" / "server.sqlite", tmp_path)
    (tmp_path / "notes.txt").write_text("shopping list\n" * 20)
    (tmp_path / "empty").touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    ran = CliRunner().invoke(main, ["backup", "--db", db, copy])
    assert (ran.exit_code, cause in ran.output, "hunter2" in ran.output) == (1, True, False)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
