import os
import sys

import pytest

from client_cli.seats import (
    OwnServer,
    Progress,
    SavedSeat,
    TableSetup,
    discard_games,
    new_token,
    saved_seats,
)
from tests.client_cli.people import own_home  # noqa: F401

INVITE = "ws://127.0.0.1:7171/t/ABCD2345"
VERSION_1 = """{"format": "ladri-seat", "version": 1, "invite": "ws://127.0.0.1:7171/t/ABCD2345",
"name": "Niccolò", "token": "secret", "new_table": null, "ca": null, "commitment": null,
"randomness": null, "step": 12,
"own_server": {"shared": true, "port": 7171, "bot_delay": 0.7, "game": "00ff"}}"""


def saved(**fields):
    seat = SavedSeat(INVITE, "Anna", new_token(), **fields)
    seat.save()
    return seat


def test_two_players_at_one_table_keep_a_seat_each():
    seats = [saved(), saved(step=3)]
    assert sorted(saved_seats()[0], key=lambda seat: seat.step or 0) == seats


@pytest.mark.skipif(sys.platform == "win32", reason="a Windows profile is private by its ACL")
def test_only_its_owner_can_read_a_seat():
    path = saved().path
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_seat_is_read_under_any_name_and_can_be_forgotten(encoding):
    expected = SavedSeat(
        INVITE, "Niccolò", "secret", None, OwnServer(True, 7171, 0.7, "00ff"), step=12
    )
    expected.path.with_name("copy.json").write_text(VERSION_1, encoding)
    assert saved_seats() == ([expected], [])
    expected.forget()
    assert saved_seats() == ([], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_1[:90], "not_json"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "newer"),
        (VERSION_1.replace("00ff", "../elsewhere"), "bad_field"),
    ],
)
def test_a_bad_file_is_named_and_kept_and_hides_no_other_seat(text, cause):
    good = saved()
    bad = good.path.with_name("bad.json")
    bad.write_text(text, "utf-8")
    seats, [problem] = saved_seats()
    assert (seats, problem.cause, problem.values["path"]) == ([good], cause, bad)
    assert bad.exists()


def test_all_that_a_seat_can_hold_is_read_back():
    own = OwnServer(True, tunnel=True, public_url="wss://example.org/")
    table, progress = TableSetup(2, [], stand_ins=False), Progress(["Bruno"], "playing", 3, "Anna")
    seat = saved(new_table=table, own_server=own, progress=progress, muted=["Bruno"])
    assert saved_seats() == ([seat], [])


def test_a_database_goes_only_when_no_seat_needs_it():
    finished, waiting, running, stray = (OwnServer(shared=False) for _ in range(4))
    saved(own_server=waiting)
    for server in (finished, waiting, running, stray):
        server.database.touch()
    finished.database.with_suffix(".db-wal").touch()
    for server in (waiting, stray):
        os.utime(server.database, (0, 0))
    discard_games(finished)
    assert set(finished.database.parent.iterdir()) == {waiting.database, running.database}
