"""Resigning, and agreeing to end."""

import pytest

from server.game.replay import play_back
from tests.wire import advance, in_turn, nothing_happens, story


@pytest.fixture
async def server(start_timed):
    return await start_timed()


async def verified_moves(client):
    replay = (await client.ask("get_replay", "replay", table=client.table))["replay"]
    assert list(play_back(replay))
    return [move["action"]["kind"] for move in replay["moves"]]


async def test_at_two_seats_the_other_wins(server, clients):
    mover, other = in_turn(await clients.game(server))
    await other.send("resign")
    result = (await mover.reach(1))["result"]
    assert (result["reason"], result["winners"]) == ("resigned", [mover.state["seat"]])
    await other.ask("resign", "roster")  # as after a lost answer
    assert await mover.refused("resign") == "not_allowed"
    assert await verified_moves(mover) == ["resign"]


async def test_at_more_a_bot_plays_the_seat_while_its_owner_watches(server, clients, clock):
    quitter, second, third = in_turn(await clients.game(server, seats=3))
    move = quitter.first_move()
    assert (await quitter.ask("resign", "state"))["offers"] == []
    assert await quitter.refused("act", **move | {"step": 1}) == "not_your_turn"
    await second.see(quitter.state["seat"], resigned=True, connected=True)
    clock.advance(0)
    assert "stood_in" not in [event["kind"] for event in (await quitter.reach(2))["events"]]
    await second.send("resign")
    assert (await quitter.reach(3))["result"]["winners"] == [third.state["seat"]]


async def test_clocks_stop_when_only_someone_who_has_resigned_is_there(server, clients, clock):
    mover, other, quitter = in_turn(await clients.game(server, seats=3, clock_seconds=30))
    await quitter.ask("resign", "state")
    for player in (mover, other):
        await player.close()
        await quitter.see(player.state["seat"], connected=False)
    clock.advance(100)
    assert await nothing_happens(quitter)
    assert await quitter.refused("stand_in", seat=mover.state["seat"]) == "not_seated"


async def test_the_game_is_scored_once_all_the_people_agree(server, clients):
    players = anna, bruno, carla = await clients.game(server, seats=3)
    await anna.ask("end_game", "roster")
    await carla.close()  # being away is not agreeing
    await bruno.see(2, connected=False)
    assert (await bruno.ask("end_game", "roster"))["ending"] == [0, 1]
    await anna.drain()
    assert (await anna.ask("end_game", "roster", agree=False))["ending"] == [1]
    players[2] = carla = await clients.resume(server, carla)
    await carla.reach(0)
    await carla.ask("end_game", "roster")
    await advance(players)
    assert (await anna.ask("end_game", "state"))["result"]["reason"] == "agreed"
    assert (await verified_moves(anna))[1:] == ["end_game"]


async def test_it_ends_when_the_last_who_had_not_agreed_resigns(server, clients):
    anna, bruno, carla = await clients.game(server, seats=3)
    for player in (anna, bruno):
        await player.ask("end_game", "roster")
    await carla.send("resign")
    result = (await anna.reach(2))["result"]
    assert (result["reason"], result["winners"]) == ("agreed", [0, 1])
    assert [event["kind"] for event in story(anna)[-2:]] == ["resigned", "ended"]


async def test_one_person_among_bots_can_end_it(server, clients):
    anna = await clients.create(server)
    assert await anna.refused("end_game") == "not_allowed"
    await anna.ask("add_bot", "state")
    assert (await anna.ask("end_game", "state"))["result"]["reason"] == "agreed"
