"""A person at a table of a real server."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from websockets.asyncio.server import serve

from client_cli import Connection, ConnectionFailed, Invite
from client_cli.replay_file import read_replay
from client_cli.seats import OwnServer, SavedSeat, TableSetup, new_token, saved_seats
from ladri.embedded_server import play_embedded
from ladri.player_command import PlayerCommand
from protocol import MSGPACK, Refused
from tests.client_cli.people import RINGS, Person, move, next_of, own_home, seed_where_first_is  # noqa: F401
from tests.relay import Relay
from tests.wire import until


@asynccontextmanager
async def hosting(server, seats, bots=(), **settings):
    person = Person()
    seat = SavedSeat("", "Anna", new_token(), TableSetup(seats, list(bots), **settings))
    async with person.doing(person.client.play(seat, Invite.parse(server.url))):
        await person.until("At the table")
        person.invite = Invite.parse(seat.invite)
        yield person


@asynccontextmanager
async def joining(invite, name="Bruno", insist=True):
    person = Person()
    async with person.doing(person.client.join(Invite.parse(invite), name, insist)):
        yield person


@pytest.fixture
async def duel(start_server):
    """Anna, at the keyboard, is to play. Bruno is a bare connection."""
    server = await start_server(deck=RINGS, seed=seed_where_first_is(0), stand_in_after=0)
    async with hosting(server, 2) as anna, await Connection.join(anna.invite, "Bruno") as bruno:
        await anna.until("Your move")
        yield anna, bruno


async def test_the_host_adds_a_bot_frees_a_seat_and_starts_early(server):
    async with hosting(server, 4) as anna:
        await anna.until(f"ladri join {anna.invite}\n")
        assert anna.invite.link in anna.text
        await anna.type("start", "A game needs two players")
        await anna.type("bot rand", "a bot, level random")
        async with joining(anna.invite) as bruno:
            await bruno.until("Waiting for one more player")
            await bruno.type("start", "Only the host")
            await anna.type("free bru", "Bruno has left")
            await bruno.task
            assert "Your seat at this table was freed" in bruno.text
        await anna.type("start", "The cards are dealt")
    assert [seat.name for seat in saved_seats()[0]] == ["Anna"]


async def test_a_menu_can_be_backed_out_of_and_answered_in_words(duel):
    anna, _ = duel
    await anna.type("upgrade", "which safe?")
    await anna.type("2", "which secret cube?")
    await anna.type("help", "Tab completes")
    await anna.type("0", "which safe?")
    await anna.type("3", "which secret cube?")
    await anna.type("r", "You pay 1 and raise safe 3 to level 1, adding red.")


async def test_lines_that_are_no_move_say_why_and_send_nothing(duel):
    anna, bruno = duel
    for line, said in [
        ("9", "Choose a number from 1 to 3."),
        ("1 1", "One number at a time"),
        ("t", '"t" could be "take", "train" or "table".'),
        ("s ring", '"s" could be'),  # not chat, although `say` is the only one that could be done
        ("rob bruno", 'You cannot "rob" now. You can type "take", "upgrade", "train" or "help".'),
        ("steal", 'You cannot "rob" now.'),
        ("card objects", "Ring 4 (30 in the deck)"),
        ("exa", 'You cannot "examine" now.'),
        ("sell ring", "Selling needs your turn, an Object"),
        ("hello", 'I do not know "hello"'),
        ("say", "Say what?"),
        ("card ring", "Ring 4 (30 in the deck). Object"),
        ("rules theft", "turn up the safe's top card"),
    ]:
        await anna.type(line, said)
    await anna.type("PRENDI ring", "Waiting for Bruno")
    await anna.type("take ring", "It is not your turn")
    await anna.type("say  it's  [b]you[/b]", "<Anna> it's [b]you[/b]")
    await next_of(bruno, "chat")
    assert bruno.state["step"] == 1


async def test_a_first_game_gives_hints_and_a_later_one_does_not(server):
    async with hosting(server, 2, ["normal"]) as anna:
        await anna.until("Hint: ")
        await anna.play_out()
        await anna.type("save", "Saved.")
        assert read_replay(Path(f"ladri-{anna.invite.code}.json"))["players"][0] == "Anna"
        assert saved_seats() == ([], [])
        await anna.type("rematch", "Your move")
        assert "Hint: " not in anna.text
        assert saved_seats()[0][0].code != anna.invite.code


async def test_a_rematch_takes_one_word_from_each_player(start_server):
    server = await start_server(deck=RINGS)
    async with hosting(server, 2) as anna, joining(anna.invite) as bruno:
        for person in (anna, bruno):
            await person.until("The cards are dealt")
        await asyncio.gather(anna.play_out(), bruno.play_out())
        await anna.type("rematch", "Waiting for one more player")
        await bruno.until("Anna wants a rematch")
        assert "has left" not in bruno.text
        await bruno.type("rematch", "The cards are dealt")
        await anna.until("The cards are dealt")


async def test_a_bot_stands_in_for_someone_who_is_away(duel):
    anna, bruno = duel
    await anna.type("bot", "Nobody needs a stand-in")
    await bruno.close()
    await anna.type("take ring", '"bot" lets a bot stand in')
    await anna.type("bot", "A bot plays for Bruno")
    await anna.until("Round 2")


async def test_leaving_for_good_must_be_confirmed(duel):
    anna, bruno = duel
    await anna.type("leave", "for good?")
    await anna.type("1", "Your move")
    await anna.type("leave", "for good?")
    await anna.type("No", "Your move")
    await anna.type("leave", "for good?")
    await anna.type("y", "You have left")
    await next_of(bruno, "roster", lambda roster: roster["players"][0]["bot"])
    assert saved_seats() == ([], [])


async def test_a_dropped_link_is_told_and_so_is_what_was_missed(start_server):
    server = await start_server(deck=RINGS, seed=seed_where_first_is(0))
    async with (
        Relay(server.port) as relay,
        await Connection.create(server.url, "Anna", 2) as anna,
        joining(f"{relay.url}/t/{anna.invite.code}") as bruno,
    ):
        await bruno.until("Waiting for Anna")
        relay.down = True
        relay.cut()
        await bruno.until("The link to the server is down")
        await bruno.type("say hello", "That was not sent")
        await move(anna, "train", colour="red")
        await next_of(anna, "state")
        relay.down = False
        await bruno.until("Your move")
        assert "Connected again.\nWaiting for Anna\nAnna pays 1 and trains red to 1." in bruno.text


async def test_after_a_reconnect_at_the_same_step_the_clock_is_the_servers(start_server):
    server = await start_server(deck=RINGS, seed=seed_where_first_is(1))
    async with (
        Relay(server.port) as relay,
        await Connection.create(server.url, "Anna", 2, clock_seconds=600) as anna,
        joining(f"{relay.url}/t/{anna.invite.code}") as bruno,
    ):
        await bruno.until("Your move")
        prompt = bruno.prompt
        due = prompt.deadline
        for _ in range(2):
            prompt.deadline = due - 500  # as if the server had stopped the clock for that long
            relay.cut()
            await bruno.until(lambda: prompt.deadline > due - 250)
        assert bruno.prompt is prompt
        await bruno.type("take ring", "Waiting for Anna")


async def test_a_safes_own_number_picks_it_from_a_shorter_menu(duel):
    anna, bruno = duel
    for line in ("upgrade 2 red", "upgrade 3 red"):
        await anna.type(line, "Waiting for Bruno")
        await move(bruno, "take")
        await anna.until("Your move")
    await anna.type("stash", "in which safe?")
    await anna.type("4", "Choose a number from 1 to 2.")
    await anna.type("3", "You hide a Coin of 1 in safe 3.")


async def test_a_move_typed_during_a_theft_is_told_what_comes_first(duel):
    anna, bruno = duel
    for line, kind, fields in [
        ("upgrade 1 red", "train", {"colour": "red"}),
        ("upgrade 1 green", "train", {"colour": "green"}),
        ("take ring", "take", {}),
        ("stash ring", "rob", {"cubes": ["red", "green"]}),
    ]:
        await anna.until("Your move")
        await anna.type(line, "Waiting for Bruno")
        await move(bruno, kind, **fields)
    await anna.until("new secret combination")
    await anna.type("take ring", "First answer this question about the theft.")
    assert "needs your turn" not in anna.text


async def test_a_spectator_is_told_that_chat_is_for_players(duel):
    spectator = Person()
    async with spectator.doing(spectator.client.watch(duel[0].invite)):
        await spectator.until("Waiting for Anna")
        await spectator.type("say hello", 'You are watching, and only players can "say".')
        await spectator.type("take ring", "You are watching, so there is nothing to choose.")


async def test_joining_again_returns_to_the_saved_seat_and_the_deal_is_still_checked(server):
    async with await Connection.create(server.url, "Anna", 2) as anna:
        async with joining(anna.invite) as bruno:
            await bruno.until("The cards are dealt")
        assert 'To come back, run: "ladri resume"' in bruno.text
        await next_of(anna, "roster", lambda roster: not roster["players"][-1]["connected"])
        await anna.send({"type": "leave"})
        async with joining(anna.invite) as bruno:
            await bruno.until("Your move")
            await bruno.play_out()
    assert "matches the server's commitment and your own randomness" in bruno.text


async def test_after_a_resume_the_deal_is_checked_against_what_was_saved(server):
    async with hosting(server, 2, ["normal"]) as anna:
        await anna.until("Your move")
    [seat], _ = saved_seats()
    seat.commitment = "0" * 64
    again = Person()
    async with again.doing(again.client.play(seat, anna.invite, returning=True)):
        await again.until("Your move")
        await again.play_out()
    assert "WARNING: the server's secret is not the one" in again.text


async def test_a_default_name_that_is_taken_gets_a_number_and_a_chosen_one_is_refused(server):
    async with hosting(server, 4) as anna, joining(anna.invite, "Anna", insist=False):
        await anna.until("Anna 2 sits down")
        with pytest.raises(Refused, match="name"):
            await Person().client.join(anna.invite, "ANNA", insist=True)
        assert len(saved_seats()[0]) == 2


async def test_a_host_who_loses_their_seat_still_serves_the_others():
    cli, anna = PlayerCommand("en", plain=True), Person()
    cli.terminal, seat = anna, SavedSeat("", "Anna", new_token(), TableSetup(2, []))
    async with anna.doing(play_embedded(cli, seat, OwnServer(shared=True), [0])):
        await anna.until("At the table")
        async with await Connection.resume(seat.invite, seat.token) as elsewhere:
            await anna.until("the server stays up")
            await elsewhere.send({"type": "add_bot"})
            await next_of(elsewhere, "state")
            await elsewhere.send({"type": "leave"})
            await next_of(elsewhere, "left")
        await anna.task
    assert "Your seat was resumed somewhere else" in anna.text


async def test_a_game_on_this_machine_never_expires(clock, monkeypatch):
    monkeypatch.setattr("server.gateway.server.Clock", lambda: clock)
    cli, anna = PlayerCommand("en", plain=True), Person()
    cli.terminal, seat = anna, SavedSeat("", "Anna", new_token(), TableSetup(2, []))
    async with anna.doing(play_embedded(cli, seat, OwnServer(shared=False), [0])):
        await anna.until("At the table")
        timers, clock.time = len(clock.timers), 10**8
        clock.advance(0)
        await until(lambda: len(clock.timers) >= timers)  # the sweep is over
        async with await Connection.watch(seat.invite) as spectator:
            assert spectator.roster["phase"] == "lobby"


async def test_a_table_whose_making_was_cut_short_is_found_again(server):
    seat = SavedSeat(server.url, "Anna", new_token(), TableSetup(2, []))
    seat.save()
    made = await Connection.create(server.url, "Anna", 2, token=seat.token)
    await made.close()
    anna = Person()
    async with anna.doing(anna.client.play(saved_seats()[0][0], Invite.parse(server.url), True)):
        await anna.until(f"ladri join {made.invite}")


@asynccontextmanager
async def impostor(messages, heard=lambda message: None):
    """A server that is not ours. It answers anything with these messages."""

    async def answer(websocket):
        async for frame in websocket:
            heard(MSGPACK.decode(frame))
            for message in messages:
                await websocket.send(MSGPACK.encode(message))

    async with serve(answer, "127.0.0.1", 0, subprotocols=[MSGPACK.subprotocol]) as listening:
        yield Invite(f"ws://127.0.0.1:{listening.sockets[0].getsockname()[1]}", "ABCD2345")


async def test_the_token_is_on_disk_before_the_server_hears_it():
    on_disk = asyncio.Queue()

    def heard(message):
        on_disk.put_nowait(message["token"] in [seat.token for seat in saved_seats()[0]])

    anna, seat = Person(), SavedSeat("", "Anna", new_token(), TableSetup(2, []))
    async with impostor([], heard) as invite, anna.doing(anna.client.play(seat, invite.at(""))):
        assert await on_disk.get()


async def test_a_move_that_will_be_sent_again_is_not_asked_for_again(duel):
    anna, bruno = duel
    await anna.type("take ring", "Waiting for Bruno")
    replies = [await next_of(bruno, kind) for kind in ("joined", "roster")]
    replies.append(await next_of(bruno, "state", lambda state: state["offers"]))
    acts = asyncio.Queue()

    def heard(message):
        if message["type"] == "act":
            refusal = {"type": "error", "code": "unavailable", "message": "", "retry_after_ms": 1}
            replies[:] = [refusal | {"id": message["id"]}]
            acts.put_nowait(message)

    person, seat = Person(), SavedSeat("", "Bruno", new_token())
    async with (
        impostor(replies, heard) as invite,
        person.doing(person.client.play(seat, invite, returning=True)),
    ):
        await person.until("Your move")
        await person.type("take ring", "It will be sent again")
        assert await acts.get() == await acts.get() == await acts.get()
    assert person.text.count("It will be sent again") == 1
    assert "Your move" not in person.text


async def test_another_server_can_neither_drive_the_terminal_nor_cause_a_traceback(duel):
    _, bruno = duel
    honest = [await next_of(bruno, kind) for kind in ("joined", "roster", "state")]
    honest.append({"type": "chat", "seat": 0, "name": "Anna", "text": "Anna"})
    honest.append({"type": "error", "code": "new", "message": "Anna"})
    honest.append(
        honest[2] | {"step": 1, "events": [{"kind": "took", "step": 1, "seat": 0, "card": "?"}]}
    )
    forged = json.dumps(honest).replace("Anna", r"\u001b]0;x\u0007").replace("Ring", r"\u009b2J\r")
    spectator = Person()
    async with impostor(json.loads(forged)) as invite:
        with pytest.raises(ConnectionFailed) as failure:
            await spectator.client.watch(invite)
    assert failure.value.reason == "garbled"
    assert "<?]0;x?> ?]0;x?\nThe server refused: ?]0;x?" in spectator.text
    assert "?2J? 4" in spectator.text
    assert spectator.text.replace("\n", "").isprintable()
