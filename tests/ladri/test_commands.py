"""Real `ladri` processes between pipes."""

import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import trustme
from click.testing import CliRunner

from client_cli import Connection
from client_cli.seats import OwnServer, SavedSeat, new_token, saved_seats
from ladri.commands import main
from server.gateway.server import running
from server.gateway.settings import Settings
from tests.client_cli.people import Piped, ladri, next_of, own_home  # noqa: F401
from tests.programs import free_port

ONES = "1\n" * 3000


def databases():
    return list(OwnServer(shared=False).database.parent.iterdir())


def scores(text):
    return re.search(r"Final scores: .*", text)[0]


@pytest.mark.slow
async def test_the_end_of_input_keeps_the_seat_and_resume_plays_on_to_the_scores():
    status, first = await ladri("play", "--bots", "3", lines="upgrade 2 yellow\n")
    assert status == 0
    assert "You pay 1 and raise safe 2 to level 1, adding yellow." in first
    assert first.endswith('To come back, run: "ladri resume"\n')
    assert "\x1b" not in first
    status, rest = await ladri("resume", lines=ONES)
    assert status == 0
    assert "Safe 2: level 1, 0 cards, combination yellow" in rest
    assert "Deal checked: it matches the server's commitment and your own" in rest
    assert (saved_seats(), databases()) == (([], []), [])


@pytest.mark.slow
async def test_host_and_guest_play_a_whole_game_across_the_hosts_death():
    async with Piped(
        "host", "--seats", "3", "--bots", "1", "--port", str(free_port()), "--name", "Anna"
    ) as host:
        await host.until("Waiting for one more player")
        port_and_table = re.search(r"ladri join '?ws://\S+(:\d+/t/\w+)", host.text)[1]
        assert re.search(rf"http://\S+{port_and_table}\n", host.text)
        invite = f"ws://127.0.0.1{port_and_table}"
        async with Piped("join", invite, "--name", "Bruno") as guest:
            host.feed("1\n" * 9, end=False)
            guest.feed("1\n" * 6, end=False)
            await guest.until("Round 3.")
            host.process.kill()
            await guest.until("The link to the server is down")
            async with Piped("resume", "--name", "anna") as back:
                back.feed(ONES)
                await guest.until("Connected again.")
                answered = 0
                while "What now?" not in guest.text:
                    # One answer for each menu, so that the last is left for us.
                    await guest.until(
                        lambda n=answered: (
                            len(re.findall(r"^\D.*\n\d+\) ", guest.text, re.M)) > n + 6
                        )
                    )
                    if "What now?" not in guest.text:
                        guest.feed("1\n", end=False)
                        answered += 1
                await back.until("Your guests have not finished")
                guest.feed("save\nquit\n")
                assert (await guest.status(), await back.status()) == (0, 0)
    assert scores(guest.text) == scores(back.text)
    assert "your own randomness" in guest.text
    assert "your own randomness" in back.text
    [file] = Path().glob("ladri-*.json")
    assert "Verified" in (await ladri("replay", str(file), "--verify"))[1]
    assert (saved_seats(), databases()) == (([], []), [])


@pytest.mark.slow
async def test_a_game_outlives_a_host_who_leaves_and_closes_the_window():
    async with Piped("host", "--seats", "2", "--port", "0", "--name", "Anna") as host:
        await host.until("Waiting for one more player")
        invite = "ws://127.0.0.1" + re.search(r":\d+/t/\w+", host.text)[0]
        async with await Connection.join(invite, "Bruno") as bruno:
            await host.until("The cards are dealt")
            for again in (["resume"], ["resume", "--forget", bruno.invite.code]):
                status, said = await ladri(*again)
                assert (status, "open in another window" in said) == (1, True)
            host.feed("leave\nyes\n", end=False)
            await host.until("the server stays up")
            host.process.terminate()
            await next_of(bruno, "link", lambda link: not link["up"])
            await host.status()
            async with Piped("resume") as back:
                await next_of(bruno, "link", lambda link: link["up"])
                await bruno.send({"type": "leave"})
                await next_of(bruno, "left")
                await bruno.close()
                assert await back.status() == 0
    assert (saved_seats(), databases()) == (([], []), [])


async def test_a_script_that_ends_the_game_while_bots_move_waits_for_the_scores():
    status, said = await ladri("play", "--deck", "quick", lines="1\n1\nend\nyes\n")
    assert (status, "Final scores" in said, databases()) == (0, True, [])


async def test_a_host_who_had_left_resumes_without_failing_when_no_guest_needs_the_server():
    own = OwnServer(shared=True)
    async with (
        running(Settings(db=own.database, host="127.0.0.1", port=0)) as server,
        await Connection.create(server.url, "Bruno", 2) as bruno,
    ):
        SavedSeat(str(bruno.invite), "Anna", new_token(), own_server=own).save()
    assert await ladri("resume") == (0, "That seat is no longer yours.\n")
    assert (saved_seats(), databases()) == (([], []), [])


@pytest.mark.slow
async def test_a_seat_is_kept_when_its_table_is_missing_and_follows_a_new_invite(
    start_server, tmp_path
):
    server, other = await start_server(), await start_server(db=tmp_path / "other")
    async with await Connection.create(server.url, "Anna", 3) as anna:
        stale = f"{other.url}/t/{anna.invite.code}"
        SavedSeat(stale, "Anna", anna.token).save()
    status, said = await ladri("resume", "--lang", "it")
    assert (status, '"ladri resume --lang it". Aggiungi "--forget"' in said) == (1, True)
    assert (await ladri("resume", str(anna.invite)))[0] == 0
    assert [seat.invite for seat in saved_seats()[0]] == [str(anna.invite)]


@pytest.mark.slow
async def test_a_public_table_behind_a_private_ca_is_made_listed_watched_and_fetched(start_server):
    authority = trustme.CA()
    authority.cert_pem.write_to_path("ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path("server.pem")
    server = await start_server(cert="server.pem", key="server.pem")
    trusted = ("--ca", "ca.pem")
    status, said = await ladri("tables", server.url)
    assert (status, said.count("\n")) == (1, 1)
    assert "--ca FILE" in said
    async with Piped(
        "host", "--server", server.url, "--public", "--name", "Anna", *trusted
    ) as host:
        await host.until("Each decision has 1 minute")
        _, listing = await ladri("tables", server.url, *trusted)
        assert "Anna: 3 seats free" in listing
        invite = re.search(r"ladri join (\S+)", listing)[1]
        async with Piped("watch", invite, *trusted) as spectator:
            spectator.feed("")
            await spectator.until("At the table")
            host.feed("bot\nstart\n" + ONES)
            assert (await host.status(), await spectator.status()) == (0, 0)
    assert scores(spectator.text) == scores(host.text)
    assert "Your hand" not in spectator.text
    assert (await ladri("replay", invite, "--save", "game.json", "--verify", *trusted))[0] == 0
    assert Path("game.json").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["join", "ws://127.0.0.1:{closed}/t/ABCD2345"], "Nothing answers at 127.0.0.1:"),
        (["join", "abcd-2345"], "I also need its server"),
        (["join", "http://"], "That is not an invite"),
        (["join", "ABCD2345", "--lang", "it"], "serve anche il server"),
        (["play", "--name", "\x1b[31m"], "no control characters"),
        (["host", "--port", "{taken}"], "is taken by another program"),
        (["resume"], "You have no unfinished game"),
        (["replay"], "You have finished no game yet"),
        (["replay", "missing.json"], "missing.json cannot be read"),
    ],
)
def test_a_wrong_start_gets_one_helpful_line_and_leaves_nothing_behind(arguments, said):
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as taken:
        closed.bind(("127.0.0.1", 0))
        ports = {"closed": closed.getsockname()[1], "taken": taken.getsockname()[1]}
        arguments = [argument.format(**ports) for argument in arguments]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert said in result.stderr
    assert (saved_seats(), databases()) == (([], []), [])


def test_a_fault_of_our_own_is_one_line_that_says_so(monkeypatch):
    monkeypatch.setattr("client_cli.seats.saved_seats", lambda: None)
    result = CliRunner().invoke(main, ["resume"], catch_exceptions=False)
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert "a fault of its own" in result.stderr and "TypeError" in result.stderr


def test_resume_prints_a_seat_link_without_asking_the_server():
    SavedSeat("wss://example.org/games/t/ABCD2345", "Anna", "a/b" * 12).save()
    printed = CliRunner().invoke(main, ["resume", "--link"], catch_exceptions=False).output
    assert printed.endswith(f" https://example.org/games/t/ABCD2345#seat={'a%2Fb' * 12}\n")


def test_the_rules_can_be_read_without_a_game():
    printed = CliRunner().invoke(main, ["rules", "--lang", "it"]).output
    assert printed.startswith("Sei un ladro")
    assert "Fabbro (2 nel mazzo)" in printed


@pytest.mark.parametrize("words", ["play --bot-delay nan", "check-client --patience nan true"])
def test_seconds_must_be_a_number(words):
    assert "nan is not" in CliRunner().invoke(main, words).stderr


def test_help_and_version_import_nothing_heavy():
    program = (
        "import sys; from ladri.commands import main\n"
        "for flag in '--help', '--version': main([flag], standalone_mode=False)\n"
        "print(set(sys.modules) & set(sys.argv))"
    )
    heavy = ["asyncio", "prompt_toolkit", "pydantic", "rich", "server.game", "websockets"]
    printed = subprocess.check_output([sys.executable, "-c", program, *heavy], text=True)
    assert "resume" in printed
    assert printed.splitlines()[-1] == "set()"
