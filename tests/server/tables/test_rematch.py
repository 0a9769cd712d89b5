"""A rematch is the same company."""

import pytest

from server.store.base import Unavailable
from tests.wire import finish, nothing_happens, until


@pytest.fixture
async def server(start_timed):
    return await start_timed()


@pytest.fixture
async def players(server, clients):
    """Anna, the host, and "Player 1", at the end of a public game."""
    players = await clients.game(server, public=True)
    await finish(players)
    return players


async def accept(server, clients, old):
    code = (await old.ask("rematch", "rematch"))["table"]
    name = old.roster["players"][old.state["seat"]]["name"].swapcase()  # the same name still
    return await clients.enter(server, "join", table=code, name=name)


async def status(client, wanted):
    return await client.expect("rematch_status", lambda message: message["status"] == wanted)


async def test_it_is_one_new_table_with_the_same_seats_and_settings(server, clients, clock):
    anna = await clients.create(server, 4, clock_seconds=500, stand_ins=False)
    bruno, carla = await clients.join(server, anna), await clients.join(server, anna, "Carla")
    await anna.send("start")
    assert await anna.refused("rematch") == "not_finished"
    await finish([anna, bruno, carla])
    await carla.ask("leave", "left")
    offer = await bruno.ask("rematch", "rematch")
    assert await anna.expect("rematch") == offer == await anna.ask("rematch", "rematch")
    assert await (await clients.resume(server, anna)).expect("rematch") == offer
    again = [
        await clients.enter(server, "join", table=offer["table"], name=name)
        for name in ("bruno", "Anna")
    ]
    clock.advance(0)
    assert [(await each.reach(0))["seat"] for each in again] == [1, 0]
    assert again[0].joined["commitment"] != anna.joined["commitment"]
    roster = again[0].roster
    assert (roster["clock_seconds"], roster["stand_ins"], roster["host"]) == (500, False, 0)
    assert [p["bot"] for p in roster["players"]] == [None, None, "normal"]


async def test_no_stranger_finds_it_or_takes_a_held_seat(server, clients, players):
    spectator = await clients.watch(server, players[0])
    new = await accept(server, clients, players[1])
    assert new.roster["held"] == [{"seat": 0, "name": "Anna"}]
    assert (await spectator.ask("list_tables", "tables"))["tables"] == []
    assert new.table not in repr(spectator.heard)
    stranger = await clients.connect(server)
    error = await stranger.ask("join", "error", table=new.table, name="Zeno")
    assert (error["code"], error["reason"]) == ("table_full", "seats_held")


async def test_the_asker_is_not_host_and_cannot_start_alone(server, clients, clock):
    players = await clients.game(server, seats=3)
    await finish(players)
    await players[2].ask("leave", "left")
    new = await accept(server, clients, players[1])
    assert new.roster["host"] is None
    assert await new.refused("add_bot") == "not_host"
    assert await new.refused("start") == "too_early"
    clock.advance(120)
    assert len((await new.ask("start", "state"))["view"]["players"]) == 2
    assert (await status(players[0], "started"))["agreed"] == [1]


async def test_nor_can_the_host_give_a_held_seat_away(server, clients, players):
    new = await accept(server, clients, players[0])
    assert new.roster["host"] == 0
    assert await new.refused("add_bot") == "table_full"
    assert await new.refused("start") == "too_early"


async def test_it_does_not_deal_against_someone_who_has_gone(server, clients, players, clock):
    first = await accept(server, clients, players[0])
    assert (await status(players[1], "open"))["agreed"] == [0]
    await first.close()
    assert (await status(players[1], "closed"))["agreed"] == []
    second = await accept(server, clients, players[1])
    clock.advance(100)
    assert await nothing_happens(second)
    assert second.roster["phase"] == "lobby"
    await clients.resume(server, first)
    clock.advance(0)
    await second.reach(0)


async def test_the_seat_of_someone_long_away_is_held_again(server, clients, players, clock):
    await (await accept(server, clients, players[0])).close()
    second = await accept(server, clients, players[1])
    await second.see(0, connected=False)
    clock.advance(120)
    assert (await second.expect("roster"))["held"] == [{"seat": 0, "name": "Anna"}]


async def test_an_offer_whose_asker_has_gone_is_not_made_to_those_who_return(
    server, clients, players
):
    await players[0].ask("rematch", "rematch")
    await status(players[1], "open")
    await players[0].close()
    await status(players[1], "closed")
    heard = await (await clients.resume(server, players[1])).drain()
    assert [m.get("status") for m in heard if m["type"].startswith("rematch")] == ["closed"]


async def test_the_talk_goes_on_between_the_two_tables(server, clients, players):
    await players[0].ask("chat", "chat", text="again?")
    new = await accept(server, clients, players[0])
    assert (await new.expect("chat_history"))["lines"][0]["text"] == "again?"
    await players[1].drain()
    for speaker, text in ((new, "well?"), (players[1], "coming")):
        await speaker.send("chat", text=text)
        assert [(await each.expect("chat"))["text"] for each in (new, players[1])] == [text] * 2
    history = await (await clients.resume(server, players[1])).expect("chat_history")
    assert [line["text"] for line in history["lines"]] == ["again?", "well?", "coming"]


async def test_spectators_follow_and_wins_add_up(server, clients, players, clock):
    spectator, wins = await clients.watch(server, players[0]), [0, 0]
    for number in (1, 2, 3):
        for seat in players[0].state["result"]["winners"]:
            wins[seat] += 1
        await players[0].drain()
        assert [player["wins"] for player in players[0].roster["players"]] == wins
        assert players[0].roster["game"] == number
        players = [await accept(server, clients, old) for old in players]
        clock.advance(0)
        assert (await status(spectator, "started"))["table"] == players[0].table
        spectator = await clients.watch(server, players[0])
        await finish(players)


async def test_one_that_has_expired_is_closed_and_can_be_asked_for_again(
    server, clients, players, clock
):
    first = await players[0].ask("rematch", "rematch")
    clock.advance(6 * 3600 + 61)
    assert (await status(players[1], "closed"))["table"] is None
    second = await players[1].ask("rematch", "rematch")
    assert second["table"] != first["table"]
    assert await players[0].expect("rematch") == second


async def test_both_tables_leave_memory_with_their_last_client(server, clients, players):
    for client in (await accept(server, clients, players[0]), *players):
        await client.close()
    await until(lambda: not server.handlers.registry.by_code)


async def test_only_leaving_the_old_table_gives_up_a_held_seat(server, clients, players):
    new = await accept(server, clients, players[1])
    impostor = await clients.enter(server, "join", table=new.table, name="Anna")
    await impostor.ask("leave", "left")
    await new.drain()
    assert new.roster["held"] == [{"seat": 0, "name": "Anna"}]
    await players[1].close()
    await players[0].ask("leave", "left")
    assert (await new.expect("roster"))["held"] == []
    assert new.roster["host"] == 1
    assert (await new.ask("list_tables", "tables"))["tables"] == []


@pytest.mark.parametrize("host_stays", [True, False])
async def test_a_silent_or_flickering_host_cannot_block_it(server, clients, clock, host_stays):
    players = await clients.game(server, seats=3)
    await finish(players)
    host, guest = [await accept(server, clients, old) for old in players[:2]]
    clock.advance(120)
    if not host_stays:
        await host.close()
        await guest.see(0, connected=False)
    await guest.ask("start", "state")


async def test_the_offer_is_made_once_a_failing_store_is_back(
    server, clients, players, clock, monkeypatch
):
    async def failing(code):
        raise Unavailable("locked")

    with monkeypatch.context() as patch:
        patch.setattr(server.store, "find", failing)
        offer = await players[0].ask("rematch", "rematch")
        await players[0].drain()
    clock.advance(1)
    assert await players[1].expect("rematch") == offer


async def test_the_offer_names_whoever_now_makes_it(server, clients, players):
    await (await accept(server, clients, players[0])).close()
    await status(players[1], "closed")
    await accept(server, clients, players[1])
    assert (await (await clients.resume(server, players[0])).expect("rematch"))["seat"] == 1
