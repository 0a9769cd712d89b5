"""Several people at a table, when some are slow, rude, absent or on another device."""

# ruff: noqa: F811

import asyncio
import re
from contextlib import asynccontextmanager

import pytest

from client_cli import Connection, Invite
from client_cli.failures import UserError
from client_cli.invite import secret_in
from client_cli.players import player_at
from client_cli.seats import OwnServer, SavedSeat, saved_seats
from protocol import Refused
from tests.client_cli.people import RINGS, Person, move, next_of, own_home, seed_where_first_is  # noqa: F401
from tests.client_cli.tables import device, duel, hosting, impostor, joining, short_games  # noqa: F401
from tests.relay import Relay


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("client_cli.table.news.TICK", 0.01)
    monkeypatch.setattr("client_cli.table.news.ADVISE_AFTER", 0)


@asynccontextmanager
async def returning(seat):
    person = Person()
    async with person.doing(person.client.play(seat, Invite.parse(seat.invite), returning=True)):
        yield person


async def test_guests_start_a_silent_hosts_table_once_all_have_asked(start_timed, clock):
    server = await start_timed()
    async with (
        await Connection.create(server.url, "Anna", 4) as anna,
        joining(anna.invite) as bruno,
        joining(anna.invite, "Carla") as carla,
    ):
        for person in (bruno, carla):
            await person.until("Waiting for one more player")
        await bruno.type("start", "In 2 minutes")
        clock.advance(121)
        await bruno.type("start", "You ask to start. It takes Carla too.")
        await carla.until('Bruno asks to start. It takes your word too. Type "start" to agree.')
        await carla.type("start", "The cards are dealt")


async def test_a_bot_makes_one_decision_for_an_idle_player_once_all_have_asked(
    start_server, impatient
):
    server = await start_server(deck=RINGS, stand_in_after=0)
    async with (
        hosting(server, 3) as anna,
        joining(anna.invite) as bruno,
        joining(anna.invite, "Carla") as carla,
    ):
        for person in (anna, bruno, carla):
            await person.until("first.")
        first, second, idle = sorted((anna, bruno, carla), key=lambda p: "you go first" in p.text)
        await first.until('"bot" asks for a bot to make this decision')
        await first.type("bot", "You ask for a bot")
        await second.until('Type "bot" to agree.')
        await idle.until("The others are waiting.")
        await second.type("bot", "'s bot ")
        await idle.until("A bot stands in for you. Your bot ")
        await idle.until(lambda: "Waiting for" in idle.text.rpartition("Your bot")[2])
        assert "It takes" not in idle.text.rpartition("Your bot")[2]


async def test_a_table_that_forbids_stand_ins_says_so(start_server):
    server = await start_server(deck=RINGS, seed=seed_where_first_is(1), stand_in_after=0)
    async with hosting(server, 2, stand_ins=False) as anna:
        assert "No bot may stand in" in anna.text
        await (await Connection.join(anna.invite, "Bruno")).close()
        await anna.until("Bruno is away")
        assert "lets a bot stand in" not in anna.text
        await anna.type("bot", "At this table no bot may stand in for a player.")


async def test_a_returning_player_is_told_what_a_bot_did_and_what_was_said(start_server):
    server = await start_server(deck=RINGS, seed=seed_where_first_is(0), stand_in_after=0)
    async with await Connection.create(server.url, "Anna", 2) as anna:
        async with joining(anna.invite) as bruno:
            await bruno.until("Waiting for Anna")
        await next_of(anna, "roster", lambda roster: not roster["players"][-1]["connected"])
        await anna.send({"type": "chat", "text": "Where are you?"})
        await anna.send({"type": "stand_in", "seat": 1})
        for step in range(0, 12, 2):
            await anna.act(step, {"kind": "take", "card": "ring"})
            await next_of(anna, "state", lambda state, due=step + 2: state["step"] == due)
        [seat], _ = saved_seats()
        for seat.step in (0, None):  # as saved here, and as on a new device
            async with returning(seat) as bruno:
                await bruno.until("Earlier in the chat:\n<Anna> Where are you?")
            assert bruno.text.count("A bot stands in for you. Your bot") == 6
            assert "a bot made 6 moves for you" in bruno.text
            assert not re.search(r"You (take|pay|hide)", bruno.text)


async def test_chat_is_shown_once_across_a_cut_and_never_from_someone_muted(server):
    async with (
        Relay(server.port) as relay,
        await Connection.create(server.url, "Anna", 4) as anna,
        await Connection.join(anna.invite, "Pest") as pest,
    ):
        async with joining(f"{relay.url}/t/{anna.invite.code}") as bruno:
            await bruno.until("Waiting for one more")
            await bruno.type("mute pest", "You no longer see what Pest says.")
            await pest.send({"type": "chat", "text": "spam"})
            await next_of(anna, "chat")
            await anna.send({"type": "chat", "text": "before"})
            await bruno.until("before")
            relay.down = True
            relay.cut()
            await anna.send({"type": "chat", "text": "meanwhile"})
            await next_of(anna, "chat", lambda chat: chat["text"] == "meanwhile")
            relay.down = False
            await bruno.until("meanwhile")
            assert (bruno.text.count("before"), bruno.text.count("spam")) == (1, 0)
        async with returning(saved_seats()[0][0]) as bruno:
            await bruno.until("meanwhile")
            assert "spam" not in bruno.text
            await bruno.type("mute pest", "You see what Pest says again.")
            await pest.send({"type": "chat", "text": "sorry"})
            await bruno.until("<Pest> sorry")


def _player_of_this_task(server):
    return player_at(server, asyncio.current_task().get_name())


either_way = pytest.mark.parametrize("finished", ["own device", "same device"], indirect=True)


@pytest.fixture
async def finished(request, start_server, short_games, monkeypatch):
    """Anna and Bruno, at the scores. On one device they share a key, and the seat is Anna's."""
    if getattr(request, "param", "own device") == "own device":
        monkeypatch.setattr("client_cli.terminal_client.player_at", _player_of_this_task)
    server = await start_server(deck=RINGS)
    async with hosting(server, 2) as anna, joining(anna.invite) as bruno:
        for person in (anna, bruno):
            await person.until("The cards are dealt")
        await asyncio.gather(anna.play_out(), bruno.play_out())
        yield anna, bruno


@either_way
async def test_a_rematch_keeps_the_talk_the_spectators_and_the_count_of_wins(finished):
    (anna, bruno), spectator = finished, Person()
    async with spectator.doing(spectator.client.watch(anna.invite)):
        await spectator.until("What now?")
        await anna.type("rematch", "Waiting for Bruno to agree")
        await bruno.until('Anna wants a rematch. Type "rematch" to agree, or "decline".')
        await bruno.type("say one moment", "<Bruno> one moment")
        await anna.until("<Bruno> one moment")
        assert "has left" not in bruno.text
        await bruno.type("mute anna", "You no longer see")
        await bruno.type("rematch", "Game 2. Wins so far: Anna 1, Bruno 1.")
        await spectator.until("you go on watching")
        await asyncio.gather(*(person.until("The cards are dealt") for person in finished))
        assert "one moment" not in bruno.text
        await anna.type("say unheard", "<Anna> unheard")
        await bruno.type("say hm", "<Bruno> hm")
        assert "unheard" not in bruno.text
        await asyncio.gather(anna.play_out(), bruno.play_out())
        for person in (anna, spectator):
            await person.until("Wins after 2 games: Anna 2, Bruno 2.")
    assert saved_seats() == ([], [])


async def test_the_old_table_is_left_only_once_we_sit_at_the_rematch(finished, monkeypatch):
    anna, join = finished[0], Connection.join

    async def look_then_join(*arguments, **options):
        async with await Connection.watch(anna.invite) as spectator:
            anna.was_there = spectator.roster["players"][0]["connected"]
        return await join(*arguments, **options)

    monkeypatch.setattr(Connection, "join", look_then_join)
    await anna.type("rematch", "Waiting for Bruno to agree")
    assert anna.was_there


async def test_an_offer_of_a_rematch_goes_when_its_asker_does(finished):
    anna, bruno = finished
    await anna.type("rematch", "Waiting for Bruno to agree")
    await bruno.until("Anna wants a rematch")
    await anna.type("leave", "for good?")
    await anna.type("yes", "You have left")
    await bruno.until("Nobody is waiting for a rematch now.")
    assert not bruno.prompt.hint


@either_way
async def test_the_asker_of_a_rematch_is_told_of_a_no_and_goes_on_with_a_bot(finished):
    anna, bruno = finished
    await anna.type("rematch", "Waiting for Bruno to agree")
    await bruno.until("Anna wants a rematch")
    await bruno.type("decline", "You have left the table.")
    await anna.until('Bruno will not play again.\nA seat is free: "bot" gives it to a bot')
    await anna.type("bot", "The cards are dealt")


async def test_a_mute_follows_a_player_to_another_table_and_name(server):
    for name, other in [("Pest", "Carla"), ("Saint", "Pest")]:
        async with (
            hosting(server, 4) as anna,
            await Connection.join(anna.invite, name, key="p" * 32) as pest,
            await Connection.join(anna.invite, other) as friend,
        ):
            await anna.until(f"{other} sits down")
            if name == "Pest":
                await anna.type("mute pest", "You no longer see")
            await pest.send({"type": "chat", "text": "spam"})
            await next_of(friend, "chat")
            await friend.send({"type": "chat", "text": "hello"})
            await anna.until(f"<{other}> hello")
            assert "spam" not in anna.text


async def test_a_seat_link_moves_the_seat_to_another_device(duel, device):
    anna, phone = duel[0], Person()
    await anna.type("link", "#seat=")
    link = re.search(r"http\S+", anna.text)[0]
    device("phone")
    async with phone.doing(phone.client.take_over(Invite.parse(link), secret_in(link, "seat"))):
        await phone.until("Your move")
        await phone.type("take ring", "You take a Ring")
    assert [seat.name for seat in saved_seats()[0]] == ["Anna"]
    assert (await anna.failure()).reason == "replaced"


async def test_the_link_of_a_seat_in_ones_own_game_does_not_lose_that_game(server):
    invite = Invite.parse(f"{server.url}/t/ABCD2345")  # Another game has the port now.
    (seat := SavedSeat(str(invite), "Anna", "t" * 32, own_server=OwnServer(True))).save()
    with pytest.raises(UserError, match="ladri resume"):
        await Person().client.take_over(invite, seat.token)
    assert saved_seats()[0] == [seat]


async def test_the_qr_code_is_the_browsers_link(duel):
    import segno

    anna, _ = duel
    await anna.type("invite qr", "▀")
    rows = [row for row in anna.text.splitlines() if set(row) <= set("▀▄█ ")]
    dark = [[int(cell not in half) for cell in row] for row in rows for half in ("▀█", "▄█")]
    expected = [list(row) for row in segno.make_qr(anna.invite.link, error="l").matrix]
    assert [row[2:-2] for row in dark[2:-3]] == expected


async def test_a_guest_follows_a_game_to_a_new_address_by_pasting_its_invite(
    start_server, impatient
):
    server = await start_server(deck=RINGS, seed=seed_where_first_is(1))
    async with (
        Relay(server.port) as old,
        await Connection.create(server.url, "Anna", 2) as anna,
        joining(f"{old.url}/t/{anna.invite.code}") as bruno,
    ):
        await bruno.until("Your move")
        await bruno.type(anna.invite.link, "you are connected to it")
        await bruno.type(f"say {anna.invite.link}", "<Bruno> http")
        old.down = True
        old.cut()
        await bruno.until("If they send a new invite, paste it here.")
        await bruno.type(str(anna.invite.at("ABCD2345")), "I do not know")
        await bruno.type(f"ladri join {anna.invite}", "Your move")
        await bruno.type("take ring", "Waiting for Anna")
    assert [seat.invite for seat in saved_seats()[0]] == [str(anna.invite)]


@pytest.mark.parametrize("answer", ["no", "yes", None])
async def test_a_token_goes_to_another_server_only_if_the_person_says_so(server, answer):
    """That server knows the table's code and its players; if it asks, the commitment too."""
    async with await Connection.create(server.url, "Anna", 3) as anna:
        async with joining(anna.invite) as bruno:
            await bruno.until("Waiting for one more")
        await next_of(anna, "roster", lambda roster: not roster["players"][-1]["connected"])
        info = anna.roster | {"type": "table_info", "commitment": anna.commitment}
    [seat], _ = saved_seats()
    info |= {} if answer else {"commitment": "0" * 64}
    heard, refusal = [], {"type": "error", "code": "bad_token", "message": ""}
    async with (
        impostor([info, refusal], heard.append) as other,
        joining(other.at(seat.code)) as bruno,
    ):
        if answer:
            await bruno.until("Has that game moved")
            await bruno.type(answer)
        assert isinstance(await bruno.failure(), Refused)
    assert (seat.token in str(heard)) == (answer == "yes")
    assert saved_seats()[0] == [seat]


async def test_a_client_whose_server_stays_away_stops_trying(server, impatient, monkeypatch):
    monkeypatch.setattr("client_cli.table.news.GIVE_UP_AFTER", 0.05)
    async with Relay(server.port) as relay, hosting(relay, 2) as anna:
        relay.down = True
        relay.cut()
        await anna.until("Your seat is kept")
        failure = await anna.failure()
    assert isinstance(failure, UserError) and "so we stop trying" in str(failure)


async def test_once_the_game_is_over_a_server_that_has_gone_is_let_go(
    server, impatient, short_games
):
    async with Relay(server.port) as relay, hosting(relay, 2, ["normal"]) as anna:
        await anna.play_out()
        relay.down = True
        relay.cut()
        await anna.task
    assert "The game is over, and its server has gone." in anna.text
