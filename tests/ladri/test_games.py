"""A player's games on a standing server, from the command line and from several devices."""

# ruff: noqa: F811

import asyncio
import json
import re

import pytest
from click.testing import CliRunner

from client_cli import Connection, Invite
from client_cli.failures import UserError
from client_cli.players import player_at, saved_players
from client_cli.seats import SavedSeat, TableSetup, saved_seats
from ladri.commands import main
from tests.client_cli.people import (
    RINGS,
    Person,
    ladri,
    next_of,
    own_home,  # noqa: F401
    seed_where_first_is,
)
from tests.client_cli.tables import device, hosting, impostor, joining  # noqa: F401

BRUNO = "b" * 32


async def run(*arguments):
    """A command that reads no input, without the cost of a process."""
    result = await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)
    return result.output


async def my_games(*arguments):
    return json.loads(await run("games", "--json", *arguments))


async def duel(server, resign=False, **settings):
    """This device's Anna against Bruno, after both have closed their clients. Gives the invite."""
    key = player_at(Invite.parse(server.url)).key
    async with (
        await Connection.create(server.url, "Anna", 2, key=key, **settings) as anna,
        await Connection.join(anna.invite, "Bruno", key=BRUNO) as bruno,
    ):
        await next_of(bruno, "state")
        if resign:
            await bruno.send({"type": "resign"})
            await next_of(bruno, "state")
    return anna.invite


@pytest.fixture
async def server(start_server):
    return await start_server(deck=RINGS, seed=seed_where_first_is(0))


async def test_my_turn_comes_first_with_its_time_and_then_the_results_and_the_record(server):
    later = await duel(server, clock_seconds=7 * 86_400)
    sooner = await duel(server, clock_seconds=86_400)
    won = await duel(server, resign=True, deck="quick")
    listed = await run("games")
    assert re.findall(r"^\w.*|^  \w{8}(?=  )", listed, re.M) == [
        "Your turn",
        f"  {sooner.code}",
        f"  {later.code}",
        "Finished",
        f"  {won.code}",
        "Your record",
    ]
    assert re.search(r"Against Bruno, (1 day|23 hours and 59 minutes) left\.", listed)
    assert "Against Bruno. Won. Anna 0, Bruno 0. The quick game, just now." in listed
    assert "Bruno: 1 won, 0 lost, of 1 game" in listed
    games = (await my_games(server.url))["games"]
    assert [(game["invite"], game["your_turn"]) for game in games] == [
        (str(sooner), True),
        (str(later), True),
        (str(won), False),
    ]
    assert "Anna wins." in await run("replay", won.code.lower())


async def test_each_server_is_sent_only_its_own_key_and_a_silent_one_is_named(server, monkeypatch):
    monkeypatch.setattr("client_cli.my_games.PATIENCE", 1)
    await duel(server)
    heard = []
    async with impostor([], heard.append) as other:
        theirs = player_at(other)
        listed = await my_games()
    assert [message["key"] for message in heard] == [theirs.key]
    assert theirs.key != player_at(Invite.parse(server.url)).key
    assert (len(listed["games"]), listed["unreachable"]) == (1, [other.server])


async def test_a_private_link_asks_first_and_then_both_devices_have_all_the_games(server, device):
    first = await duel(server)
    link = re.search(r"http\S+#key=\S+", await run("games", "--link"))[0]
    device("phone")
    second = await duel(server)
    assert "is not whole" in await run("join", link[:-20])
    assert "Join the two devices" in await run("games", link)
    assert len((await my_games())["games"]) == 1
    assert "on both devices" in (await ladri("join", link, lines="yes\n"))[1]
    assert "You take a Ring" in (await ladri("resume", first.code, lines="take ring\n"))[1]
    device("home")
    assert {game["table"] for game in (await my_games())["games"]} == {first.code, second.code}


async def test_a_seat_that_was_saved_without_a_key_joins_the_player_when_resumed(server):
    async with await Connection.create(server.url, "Anna", 2) as anna:
        SavedSeat(str(anna.invite), "Anna", anna.token).save()
    before = await my_games(server.url)
    await run("resume")
    after = await my_games()
    assert (len(before["games"]), len(before["saved"])) == (0, 1)
    assert (len(after["games"]), len(after["saved"])) == (1, 0)


async def test_playing_again_invites_the_rival_and_an_invitation_can_be_declined(server):
    old = await duel(server, resign=True)
    assert "Waiting for Bruno to agree" in (await ladri("games", "--again", old.code))[1]
    theirs = await Connection.ask(server.url, {"type": "list_games", "key": BRUNO})
    assert theirs["games"][0]["standing"] == "invited"

    other = await duel(server, resign=True)
    rematch = await Connection.ask(other, {"type": "rematch", "table": other.code, "key": BRUNO})
    async with await Connection.join(other.at(rematch["table"]), "Bruno", key=BRUNO) as bruno:
        assert f"Invitations\n  {rematch['table']}  Against Bruno." in await run("games")
        assert "turned the rematch down" in await run("games", "--decline", rematch["table"])
        await next_of(bruno, "roster", lambda roster: roster["declined"] == ["Anna"])


async def test_an_old_invite_leads_a_player_to_the_newest_game_and_tells_others_of_it(
    server, device
):
    old = await duel(server, resign=True)
    rematch = await Connection.ask(old, {"type": "rematch", "table": old.code, "key": BRUNO})
    async with (
        await Connection.join(old.at(rematch["table"]), "Bruno", key=BRUNO),
        joining(old, "Somebody", insist=False) as anna,
    ):
        await anna.until("Game 2. Wins so far: Anna 1, Bruno 0.")
    device("stranger")
    assert f"ladri watch {old.at(rematch['table'])}" in await run("join", str(old))


async def test_forgetting_asks_first_and_then_erases_the_player_here_and_there(server):
    await duel(server, resign=True)
    async with hosting(server, 2):
        key = player_at(Invite.parse(server.url)).key
    assert "Your moves stay" in await run("games", "--forget-me")
    assert len((await my_games())["games"]) == 2
    assert "has forgotten you" in (await ladri("games", "--forget-me", lines="yes\n"))[1]
    assert (await Connection.ask(server.url, {"type": "list_games", "key": key}))["games"] == []
    assert saved_players() == saved_seats() == ([], [])


async def test_forgetting_a_seat_in_a_running_game_names_it_and_offers_to_leave(server):
    async with await Connection.create(server.url, "Bruno", 2) as bruno:
        async with joining(bruno.invite, "Anna") as anna:
            await anna.until("Waiting for Bruno")
        status, said = await ladri("resume", "--forget", bruno.invite.code, lines="yes\n")
        await next_of(bruno, "roster", lambda roster: roster["players"][-1]["left"])
    assert (status, "Against Bruno" in said, saved_seats()) == (0, True, ([], []))


async def test_a_slow_public_table_with_its_own_deck_is_listed_with_its_rules(server, tmp_path):
    (tmp_path / "mine.toml").write_text("[rules]\nabilities = 1\n")
    flags = ["--server", server.url, "--public", "--name", "Anna", "--clock", "3d"]
    lobby = await run("host", *flags, "--deck", "mine.toml")
    await run("host", *flags, "--deck", "quick")
    listing = await run("tables", server.url)
    assert "Each decision has 3 days." in lobby
    assert listing.count("Anna: 3 seats free, 3 days a decision") == 2
    assert "A deck of its own. House rules, not in the draft: " in listing
    assert "The quick game. House rules" in listing


async def test_a_deck_that_is_too_long_for_the_server_is_refused_in_words(server):
    with pytest.raises(UserError, match="too long to send"):
        table = TableSetup(2, [], deck_text="#" * 16_000)
        await Person().client.play(SavedSeat("", "Anna", "t" * 32, table), Invite.parse(server.url))
    assert saved_seats() == ([], [])


@pytest.mark.parametrize("clock", ["8d", "0", "3 weeks", "-1", "1.5h"])
async def test_a_clock_that_is_no_time_is_refused_with_examples(clock):
    assert "such as 90s, 5m, 12h or 3d" in await run("host", f"--clock={clock}")


async def test_a_password_is_asked_for_once_and_only_a_right_one_is_remembered(start_server):
    server = await start_server(password="open sesame")
    status, said = await ladri("tables", server.url, lines="wrong\nopen sesame\n")
    assert (status, player_at(Invite.parse(server.url)).password) == (1, None)
    assert (await ladri("tables", server.url, lines="open sesame\n"))[0] == 0
    said = await run("host", "--server", server.url)
    assert "ladri join" in said and "assword" not in said
