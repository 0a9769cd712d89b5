"""A game on the host's machine, and how guests reach it. cloudflared is a stand-in on the PATH."""

# ruff: noqa: F811

import os
import re
import socket
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from websockets.asyncio.client import connect

from client_cli import Connection, Invite
from client_cli.failures import UserError
from client_cli.invite import secret_in
from client_cli.replay_file import kept_replays
from client_cli.seats import OwnServer, SavedSeat, TableSetup, new_token, saved_seats
from ladri.hosting import embedded_server
from tests.client_cli.people import RINGS, Person, Piped, ladri, next_of, own_home  # noqa: F401
from tests.client_cli.tables import joining, short_games  # noqa: F401
from tests.wire import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")

URL = "https://four-odd-words-here.trycloudflare.com"
GREETING = """
T INF Thank you. See the terms (https://www.cloudflare.com/website-terms/), and https://a.example
T INF Requesting new quick Tunnel on trycloudflare.com..."""
ADDRESS = f"""{GREETING}
T INF +------+
T INF |  Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):  |
T INF |  {URL}      |
T INF +------+"""
CONNECTED = f"{ADDRESS}\nT INF Registered tunnel connection connIndex=0"
NO_NETWORK = (
    f'{GREETING}\nfailed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": EOF'
)


@pytest.fixture
def cloudflared(tmp_path, monkeypatch):
    """Puts one on an otherwise empty PATH. It notes its pid and arguments, and prints this."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("ladri.hosting.tunnel.DNS_DELAY", 0)

    def install(output, then="exec /bin/sleep 100"):
        program = tmp_path / "cloudflared"
        program.write_text(f"#!/bin/sh\necho $$ \"$@\" > called\necho '{output}' >&2\n{then}\n")
        program.chmod(0o755)

    return install


def tunnel_pid():
    return int(Path("called").read_text().split()[0])


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@asynccontextmanager
async def host(seat=None, moved=False, **own):
    anna = Person()
    anna.seat = seat or SavedSeat("", "Anna", new_token(), TableSetup(2, []))
    own = anna.seat.own_server or OwnServer(shared=True, bot_delay=0, **own)
    async with anna.doing(
        embedded_server.play_embedded(anna.client.setup, anna.seat, own, [0], RINGS, moved=moved)
    ):
        yield anna


async def test_a_shared_table_has_the_tunnels_address_and_the_tunnel_ends_with_it(cloudflared):
    cloudflared(CONNECTED)
    async with host(tunnel=True) as anna:
        await anna.until("Waiting for one more")
        assert "will pass through Cloudflare" in anna.text
        assert f"    {URL}/t/{anna.seat.code}\n" in anna.text
        assert f"ladri join ws{URL[4:]}/t/{anna.seat.code}\n" in anna.text
        assert f"--url http://127.0.0.1:{anna.seat.own_server.port}" in Path("called").read_text()
        await anna.type("link", f"{URL}/t/{anna.seat.code}#seat=")
        await anna.type("quit")
        await anna.task
    assert not is_running(tunnel_pid())
    cloudflared(CONNECTED.replace("four", "five"))
    async with host(saved_seats()[0][0], moved=True) as anna:
        await anna.until(URL.replace("four", "five"))
        assert "The game has a new address" in anna.text


async def test_behind_a_tunnel_the_server_is_on_loopback_and_limits_each_guest_apart(
    cloudflared, monkeypatch
):
    cloudflared(CONNECTED)
    settings = embedded_server.Settings
    monkeypatch.setattr(
        embedded_server,
        "Settings",
        lambda **given: settings(**given, max_connections_per_address=1),
    )
    async with host(tunnel=True) as anna:
        await anna.until("Waiting for one more")
        port = anna.seat.own_server.port

        def guest(address):
            headers = {"X-Forwarded-For": address}
            return connect(f"ws://127.0.0.1:{port}", additional_headers=headers, proxy=None)

        async with guest("192.0.2.1"), guest("192.0.2.2"):
            with pytest.raises(Exception, match="429"):
                await guest("192.0.2.1")
        if sys.platform == "linux":  # where a server on every address would have this one too
            socket.create_server(("127.0.0.2", port)).close()


@pytest.mark.parametrize(
    ("output", "then", "said"),
    [
        (None, "", "winget install"),
        (NO_NETWORK, "exit 1", "could not be opened.* failed to request quick Tunnel"),
        (GREETING, "exec /bin/sleep 100", "no address in time"),
    ],
    ids=["missing", "failing", "silent"],
)
async def test_a_tunnel_that_cannot_be_opened_is_explained(
    cloudflared, monkeypatch, output, then, said
):
    if output == GREETING:
        monkeypatch.setattr("ladri.hosting.tunnel.OPEN_TIMEOUT", 0.05)
    if output:
        cloudflared(output, then)
    with pytest.raises(UserError, match=said):
        async with host(tunnel=True) as anna:
            await anna.task
    assert saved_seats() == ([], [])


async def test_the_host_is_told_of_a_tunnel_that_stops(cloudflared):
    cloudflared(CONNECTED)
    async with host(tunnel=True) as anna:
        await anna.until("Waiting for one more")
        os.kill(tunnel_pid(), 9)
        await anna.until("The tunnel has stopped")


@pytest.mark.slow
async def test_the_tunnel_ends_even_if_the_host_is_killed(cloudflared):
    cloudflared(CONNECTED)
    async with Piped("host", "--share", "--qr", "--no-stand-ins") as anna:
        await anna.until("▀")
        assert f"{URL}/t/" in anna.text and "No bot may stand in" in anna.text
        anna.process.kill()
    await until(lambda: not is_running(tunnel_pid()))


async def test_a_public_url_is_in_the_invites_of_the_host_and_of_the_server():
    async with host(public_url="wss://example.org/games") as anna:
        await anna.until("https://example.org/games/t/")
        assert f"must lead to port {anna.seat.own_server.port}" in anna.text
        async with await Connection.watch(anna.seat.invite) as spectator:
            joined = await next_of(spectator, "joined")
        assert joined["invite"] == f"wss://example.org/games/t/{anna.seat.code}"
        await anna.type("quit", "paused for everyone")


async def test_the_server_waits_to_tell_a_guest_who_was_away_at_the_end(short_games, monkeypatch):
    settings = embedded_server.Settings
    monkeypatch.setattr(
        embedded_server, "Settings", lambda **given: settings(**given, stand_in_after=0)
    )
    async with host() as anna:
        await anna.until("Waiting for one more")
        async with joining(anna.seat.invite) as bruno:
            await bruno.until("The cards are dealt")
        await anna.until("Bruno is away")
        await anna.type("bot", "A bot plays for Bruno")
        await anna.play_out()
        await anna.type("quit", "The game ended without Bruno.")
        async with joining(anna.seat.invite) as bruno:
            await bruno.until("What now?")
            assert "Final scores" in bruno.text
        await anna.task
    assert saved_seats() == ([], [])


async def test_a_host_who_left_keeps_the_result_for_an_absent_guest_and_serves_it_again(
    short_games, monkeypatch
):
    settings = embedded_server.Settings
    monkeypatch.setattr(
        embedded_server, "Settings", lambda **given: settings(**given, stand_in_after=0)
    )
    monkeypatch.setattr("ladri.hosting.hosted_game.ABSENT_GUEST_WAIT", 0.3)
    async with host(SavedSeat("", "Anna", new_token(), TableSetup(3, []))) as anna:
        await anna.until("Waiting for 2 more")
        async with await Connection.join(anna.seat.invite, "Carla") as carla:
            await anna.until("Carla sits down")
            async with joining(anna.seat.invite) as bruno:
                await bruno.until("The cards are dealt")
                await anna.type("leave", "for good?")
                await anna.type("yes", "the server stays up")
                await carla.close()
                await bruno.until("Carla is away")
                await bruno.type("bot carla", "A bot plays for Carla")
                await bruno.play_out()
        await anna.task
    assert "The game ended without Carla." in anna.text
    assert f'"ladri resume {anna.seat.code}"' in anna.text
    [kept], _ = saved_seats()
    async with host(kept) as again:
        await again.until("The game ended without Carla.")
        invite = Invite(f"ws://127.0.0.1:{kept.own_server.port}", kept.code)
        monkeypatch.setattr("ladri.hosting.hosted_game.ABSENT_GUEST_WAIT", 60)
        async with await Connection.resume(invite, carla.token) as back:
            assert (await next_of(back, "state"))["result"]
        await again.task
    assert saved_seats() == ([], [])
    assert not kept.own_server.database.exists()


async def test_a_host_who_left_keeps_the_replay_of_the_game_that_the_guests_finished():
    async with host() as anna:
        await anna.until("Waiting for one more")
        async with await Connection.join(anna.seat.invite, "Bruno") as bruno:
            await anna.until("The cards are dealt")
            await anna.type("leave", "for good?")
            await anna.type("yes", "the server stays up")
            await bruno.send({"type": "end_game"})
            await until(kept_replays)
        await anna.task
    assert [path.stem for path in kept_replays()] == [f"ladri-{anna.seat.code}"]


async def test_a_game_stays_saved_while_its_host_has_resigned_and_watches(monkeypatch):
    monkeypatch.setattr("ladri.hosting.hosted_game._BETWEEN_SAVES", 0.01)
    async with host(SavedSeat("", "Anna", new_token(), TableSetup(3, ["normal"]))) as anna:
        await anna.until("Waiting for one more")
        async with await Connection.join(anna.seat.invite, "Bruno"):
            await anna.until("The cards are dealt")
            await anna.type("resign", "?")
            await anna.type("yes", "You resign")
            await until(lambda: [seat.token for seat in saved_seats()[0]] == [""])


async def test_the_host_makes_a_new_link_for_a_guests_seat_and_the_old_one_loses_it():
    async with host() as anna:
        await anna.until("Waiting for one more")
        async with joining(anna.seat.invite) as bruno:
            await bruno.until("The cards are dealt")
            await bruno.type("relink anna", 'You cannot "relink" now.')
            await anna.type("relink bruno", "Make a new link for Bruno's seat?")
            await anna.type("yes", "#seat=")
            await bruno.until("has made a new link for your seat")
        await anna.until("has made a new link for Bruno's seat")
        token = secret_in(re.search(r"http\S+", anna.text)[0], "seat")
        async with await Connection.resume(anna.seat.invite, token) as back:
            assert back.seat == 1


@pytest.mark.slow
async def test_a_host_resumes_at_a_new_public_url_and_the_guest_is_asked_whether_to_follow():
    async with host(public_url="wss://old.example") as anna:
        await anna.until("Waiting for one more")
        async with joining(anna.seat.invite) as bruno:
            await bruno.until("The cards are dealt")
        await anna.type("quit", "paused for everyone")
    new = f"ws://localhost:{anna.seat.own_server.port}"
    async with Piped("resume", "--name", "Anna", "--public-url", new) as back:
        await back.until(f"ladri join {new}/t/{anna.seat.code}")
        status, said = await ladri(
            "join", f"{new}/t/{anna.seat.code}", "--name", "Bruno", lines="yes\n"
        )
        await back.until("Bruno is back")
    assert (status, "Has that game moved" in said) == (0, True)
