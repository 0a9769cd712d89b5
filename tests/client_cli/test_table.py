"""A person at a table of a real server."""

# ruff: noqa: F811

import asyncio
import json
from pathlib import Path

import pytest

from client_cli import Connection, ConnectionFailed, Invite
from client_cli.failures import explain
from client_cli.replay_file import kept_replays, read_replay
from client_cli.seats import OwnServer, SavedSeat, TableSetup, new_token, saved_seats
from ladri.hosting.embedded_server import play_embedded
from protocol import Refused
from protocol.shuffle import shuffle
from tests.client_cli.people import RINGS, Person, move, next_of, own_home, seed_where_first_is  # noqa: F401
from tests.client_cli.positions import deal
from tests.client_cli.tables import device, duel, hosting, impostor, joining, short_games  # noqa: F401
from tests.relay import Relay
from tests.wire import PATIENCE, until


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
        ("rob bruno", 'a colour first. You can type "take", "upgrade", "train" or "help".'),
        ("steal", "You have no cubes"),
        ("4", "You hold no Object to sell. Choose a number from 1 to 3."),
        ("take coin", "The Loot has no Coin 1."),
        ("free bruno", 'You cannot "free" now.'),
        ("card objects", "Ring 4 (30 in the deck)"),
        ("exa", "You have no cubes"),
        ("sell ring", "You hold no Object to sell."),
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


async def test_a_first_game_gives_hints_and_a_later_one_does_not(server, short_games):
    async with hosting(server, 2, ["normal"]) as anna:
        await anna.until("Hint: ")
        await anna.play_out()
        await anna.type("save", "Saved.")
        assert read_replay(Path(f"ladri-{anna.invite.code}.json"))["players"][0] == "Anna"
        assert saved_seats() == ([], [])
        assert [read_replay(path)["table"] for path in kept_replays()] == [anna.invite.code]
        await anna.type("rematch", "Your move")
        assert "Hint: " not in anna.text
        assert saved_seats()[0][0].code != anna.invite.code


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


async def test_after_a_reconnect_at_the_same_step_the_clock_is_the_servers(start_timed, clock):
    server = await start_timed(deck=RINGS, seed=seed_where_first_is(1))
    async with (
        Relay(server.port) as relay,
        await Connection.create(server.url, "Anna", 2, clock_seconds=600) as anna,
        joining(f"{relay.url}/t/{anna.invite.code}") as bruno,
    ):
        await bruno.until("Your move")
        prompt = bruno.prompt
        due = prompt.deadline()
        clock.advance(100)
        relay.cut()
        await bruno.until("Connected again")
        await until(lambda: prompt.deadline() < due - 50)
        assert bruno.prompt is prompt
        await bruno.type("take ring", "Waiting for Anna")


async def test_a_safes_own_number_picks_it_from_a_shorter_menu(duel):
    anna, bruno = duel
    for line in ("upgrade 2 red", "upgrade 3 red"):
        await anna.type(line, "Waiting for Bruno")
        await move(bruno, "take")
        await anna.until("Your move")
    await anna.type("stash", "in which safe?")
    await anna.type("4", "Choose 2 or 3.")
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


async def test_joining_again_returns_to_the_saved_seat_and_the_deal_is_still_checked(
    server, short_games
):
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


async def test_after_a_resume_the_deal_is_checked_against_what_was_saved(server, short_games):
    async with hosting(server, 2, ["normal"]) as anna:
        await anna.until("Your move")
    [seat], _ = saved_seats()
    seat.commitment = "0" * 64
    again = Person()
    async with again.doing(again.client.play(seat, anna.invite, returning=True)):
        await again.until("Your move")
        await again.play_out()
    assert "WARNING: the server's secret is not the one" in again.text


async def test_a_default_name_that_is_taken_gets_a_number_and_a_chosen_one_is_refused(
    server, device
):
    async with hosting(server, 4) as anna, joining(anna.invite, "Anna", insist=False):
        await anna.until("Anna 2 sits down")
        assert len(saved_seats()[0]) == 2
        device("another")
        with pytest.raises(Refused, match="name"):
            await Person().client.join(anna.invite, "ANNA", insist=True)
        assert saved_seats() == ([], [])


async def test_a_host_who_loses_their_seat_still_serves_the_others():
    anna, seat = Person(), SavedSeat("", "Anna", new_token(), TableSetup(2, []))
    own = OwnServer(shared=True, bot_delay=60)
    async with anna.doing(play_embedded(anna.client.setup, seat, own, [0])):
        await anna.until("At the table")
        async with await Connection.resume(seat.invite, seat.token) as elsewhere:
            await anna.until("the server stays up")
            await elsewhere.send({"type": "add_bot"})
            await next_of(elsewhere, "state")
            await elsewhere.send({"type": "leave"})
            await next_of(elsewhere, "left")
        await asyncio.wait_for(anna.task, PATIENCE)  # the host does not wait for bots to finish
    assert "Your seat was resumed somewhere else" in anna.text


async def test_a_game_on_this_machine_never_expires(clock, monkeypatch):
    monkeypatch.setattr("server.gateway.server.Clock", lambda: clock)
    anna, seat = Person(), SavedSeat("", "Anna", new_token(), TableSetup(2, []))
    async with anna.doing(play_embedded(anna.client.setup, seat, OwnServer(shared=False), [0])):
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
    await bruno.send({"type": "chat", "text": "Anna"})
    honest.append(await next_of(bruno, "chat") | {"name": "Anna"})
    honest.append({"type": "error", "code": "new", "message": "Anna"})
    honest.append({"type": "state"})
    forged = json.dumps(honest).replace("Anna", r"\u001b]0;x\u0007").replace("Ring", r"\u009b2J\r")
    spectator = Person()
    async with impostor(json.loads(forged)) as invite:
        with pytest.raises(ConnectionFailed) as failure:
            await spectator.client.watch(invite)
    assert failure.value.reason == "garbled"
    assert "<?]0;x?> ?]0;x?\n?]0;x?" in spectator.text
    assert "?2J? 4" in spectator.text
    assert spectator.text.replace("\n", "").isprintable()


async def test_a_fault_of_our_own_is_one_line_that_says_where(duel, monkeypatch):
    monkeypatch.setattr("client_cli.table.stay.draw_board", lambda *_: {}["oops"])
    spectator = Person()
    with pytest.raises(KeyError) as fault:
        await spectator.client.watch(duel[0].invite)
    said = explain(spectator.words, fault.value).plain
    assert said.startswith("ladri stops here, by a fault of its own")
    assert "KeyError('oops')" in said and "stay.py:" in said


async def test_a_bare_number_or_verb_spends_no_card_until_it_has_shown_the_whole_move(duel):
    anna, bruno = duel
    for line in ("upgrade 2 red", "upgrade 2 red"):
        await anna.type(line, "Waiting for Bruno")
        await move(bruno, "take")
        await anna.until("Your move")
    await anna.type("take ring", "Waiting for Bruno")
    await move(bruno, "take")
    await anna.until("Your move")
    assert list(anna.prompt.entries) == [1, 4, 5]
    for line in ("5", "0", "stash"):
        await anna.type(
            line, "Your move" if line == "0" else "which card? (0: back)\nRing 4, safe 2"
        )
    await anna.type("1", "You hide a Ring (4) in safe 2.")


async def test_the_drafts_own_verbs_are_understood(duel):
    anna, bruno = duel
    await anna.type("aumenta", 'could be "upgrade" or "train"')
    await anna.type("scassina", "You have no cubes")
    for line, said in [
        ("aumenta safe 2 rosso", "raise safe 2 to level 1"),
        ("aumenta verde 1", "train green to 1"),
        ("preleva ring", "You take a Ring"),
        ("posiziona ring", "You hide a Ring"),
    ]:
        await anna.until("Your move")
        await anna.type(line, said)
        await move(bruno, "take")


async def test_the_log_has_every_move_or_one_players(duel):
    anna, bruno = duel
    await anna.type("log bruno", "no move to show")
    await anna.type("train red", "Waiting for Bruno")
    await move(bruno, "take")
    await anna.until("Your move")
    await anna.type("log", "go first.\nYou pay 1 and train red to 1.\nBruno takes a Ring")
    await anna.type("log b", "Bruno takes a Ring")
    assert "You pay" not in anna.text


async def test_a_name_typed_exactly_picks_its_owner(server):
    async with (
        hosting(server, 4) as anna,
        await Connection.join(anna.invite, "José"),
        await Connection.join(anna.invite, "Jose"),
    ):
        await anna.until("Jose sits down")
        await anna.type("free jos", "Who? You can name José or Jose.")
        await anna.type("free jose", "Jose has left")
        await anna.type("free jose", "José has left")


async def test_a_direction_mark_is_text_but_an_override_is_not(duel):
    anna, _ = duel
    await anna.type("say \u200fשלום!\u200e", "<Anna> \u200fשלום!\u200e")
    await anna.type("say \u202eabc", "Say what?")


async def test_a_program_is_shown_as_a_bot_and_a_long_clock_in_hours(server):
    async with (
        hosting(server, 3, public=True, clock_seconds=5400) as anna,
        await Connection.join(anna.invite, "Robo", program=True),
    ):
        await anna.until("Robo sits down: a bot.")
        await anna.type("table", "Robo (bot). Each decision has 1 hour and 30 minutes.")


async def test_with_a_home_that_cannot_be_written_one_plays_with_a_warning(
    short_games, monkeypatch
):
    Path("file").touch()
    for name in ("HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(Path("file/home").absolute()))
    anna, seat = Person(), SavedSeat("", "Anna", new_token(), TableSetup(2, ["normal"]))
    async with anna.doing(
        play_embedded(anna.client.setup, seat, OwnServer(shared=True, bot_delay=0), [0])
    ):
        await anna.until("Your move")
        assert anna.text.count("your seat is not saved") == 1
        await anna.play_out()
        await anna.type("quit")
        await anna.task


async def test_resigning_is_confirmed_and_ends_a_game_for_two(duel):
    anna, _ = duel
    await anna.type("resign", "Resign?")
    await anna.type("yes", "Bruno wins.")
    assert saved_seats() == ([], [])


async def test_an_agreement_to_end_can_be_taken_back_and_ends_the_game_once_all_have_given_it(duel):
    anna, bruno = duel
    await bruno.send({"type": "end_game"})
    await anna.until('It takes your word too. Type "end" to agree.')
    await bruno.send({"type": "end_game", "agree": False})
    await anna.until("Nobody asks to end the game now.")
    await anna.type("end", "as it stands")
    await anna.type("yes", "It takes Bruno too.")
    await anna.type("end", "Nobody asks")
    await bruno.send({"type": "end_game"})
    await anna.type("end", "once all the people agree?")
    await anna.type("yes")
    await anna.until("Final scores")


async def test_a_rivals_move_does_not_take_away_a_question_that_is_on_show(duel):
    anna, bruno = duel
    await anna.type("take ring", "Waiting for Bruno")
    await anna.type("resign", "Resign?")
    await move(bruno, "take")
    await anna.until("Round 2")
    assert anna.prompt.title.plain.startswith("Resign?")
    await anna.type("no", "Your move")


async def test_a_rival_who_resigns_does_not_undo_a_move_in_the_making(start_server):
    seed = next(n for n in range(50) if shuffle(deal(3, n), RINGS.cards)[1] == 0)
    server = await start_server(deck=RINGS, seed=seed)
    async with (
        hosting(server, 3, ["normal"]) as anna,
        await Connection.join(anna.invite, "Bruno") as bruno,
    ):
        await anna.until("Your move")
        await anna.type("upgrade 2", "which secret cube?")
        await bruno.send({"type": "resign"})
        await anna.until("Bruno resigns")
        await anna.type("1", "raise safe 2 to level 1, adding red.")


async def test_what_is_asked_while_the_link_is_down_waits_and_can_be_taken_back(start_server):
    server = await start_server(deck=RINGS, seed=seed_where_first_is(1))
    async with (
        Relay(server.port) as relay,
        await Connection.create(server.url, "Anna", 2) as anna,
        joining(f"{relay.url}/t/{anna.invite.code}") as bruno,
    ):
        await bruno.until("Your move")
        relay.down = True
        relay.cut()
        await bruno.until("The link to the server is down")
        await bruno.type("leave", "for good?")
        await bruno.type("yes", "will be sent when the link is back")
        await bruno.type("back", "never sent")
        await bruno.type("train red", "will be sent when the link is back")
        relay.down = False
        await bruno.until("You pay 1 and train red to 1.")
        await bruno.type("say still here", "<Bruno> still here")


async def test_the_quick_game_says_its_rules_in_the_lobby_and_in_its_help(server):
    async with hosting(server, 2, deck="quick") as anna:
        assert "The quick game. House rules, not in the draft: " in anna.text
        await anna.type("rules board", "RGY:1 had one cube in its right place")
        await anna.type("rules", f"{server.port}/rules?")
        assert "three cards in each" not in anna.text


async def test_a_typed_guess_that_is_known_to_be_wrong_is_confirmed_first(duel):
    anna, bruno = duel
    for line, kind, fields in [
        ("train red", "upgrade", {"colour": "green"}),
        ("take ring", "stash", {}),
        ("rob bruno 1 red", "take", {}),
    ]:
        await anna.type(line, "Waiting for Bruno")
        await move(bruno, kind, **fields)
        await anna.until("Your move")
    await anna.type("rob bruno 1 red", "known to be wrong")
    await anna.type("no", "Your move")
