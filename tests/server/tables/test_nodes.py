"""Two nodes on one PostgreSQL database, with a table's players on both."""

import asyncio

import pytest

from server.store.base import Unavailable
from server.store.postgres.peers import PostgresPeers
from tests.wire import advance, finish, in_turn, until


@pytest.fixture
async def nodes(postgres, start_timed):
    db = postgres.new_database()
    started = [await start_timed(db=db) for _ in range(2)]
    while (
        len(await started[0].store.db.read("SELECT FROM ladri.nodes")) < 2
    ):  # a node beats once it listens
        pass
    return started


async def test_the_lobby_chat_the_list_a_game_and_a_rematch(nodes, clients):
    one, two = nodes
    anna = await clients.create(one, 4, public=True)
    bruno, carla = await clients.join(two, anna), await clients.join(two, anna, "Carla")
    assert (await bruno.ask("list_tables", "tables"))["tables"][0]["table"] == anna.table
    await anna.send("free_seat", seat=2)
    assert (await carla.expect("left"))["reason"] == "freed"
    for _ in range(2):
        await bruno.send("chat", text="🗝" * 400)
    assert [(await anna.expect("chat"))["name"] for _ in range(2)] == ["Bruno"] * 2
    await anna.send("start")
    await finish([anna, bruno])
    offers = await asyncio.gather(*(each.ask("rematch", "rematch") for each in (anna, bruno)))
    assert offers[0]["table"] == offers[1]["table"]
    moved = await clients.enter(one, "join", table=offers[0]["table"], name="Anna")
    assert len((await moved.expect("chat_history"))["lines"]) == 2
    await moved.send("chat", text="coming?")
    await bruno.expect("chat", lambda line: line["text"] == "coming?")
    await bruno.send("chat", text="yes")
    await moved.expect("chat", lambda line: line["text"] == "yes")
    await clients.enter(two, "join", table=moved.table, name="Bruno")
    await bruno.expect("rematch_status", lambda status: status["agreed"] == [0, 1])


async def test_votes_on_different_nodes_add_up(nodes, clients, clock):
    mover, *others = in_turn(await clients.game(*nodes, seats=3))
    for voter in others:
        for seat in range(3):
            await voter.see(seat, connected=True)
    clock.advance(60)
    seat = mover.state["seat"]
    await others[0].ask("stand_in", "roster", seat=seat)
    await others[1].send("stand_in", seat=seat)
    assert (await mover.reach(1))["events"][0] == {"kind": "stood_in", "step": 1, "seat": seat}


async def test_a_node_that_cannot_save_a_move_stops_the_others_clock(
    nodes, clients, clock, monkeypatch
):
    mover, other = in_turn(await clients.game(*nodes, clock_seconds=10))
    seat = mover.state["seat"]
    await other.see(seat, connected=True)
    there = nodes[1 - seat].handlers.registry.by_code[mover.table]

    async def locked(rows):
        raise Unavailable("locked")

    with monkeypatch.context() as patch:
        patch.setattr(nodes[seat].store.db, "append", locked)
        for _ in range(3):
            clock.advance(9)
            assert await mover.refused("act", **mover.first_move()) == "unavailable"
            await until(lambda: there.timer.clock_ms == 10_000)
    await advance([mover, other])
    assert other.state["events"][0]["kind"] != "timed_out"


async def test_a_table_is_listed_just_while_it_has_a_player_on_some_node(nodes, clients):
    anna = await clients.create(nodes[0], public=True)
    spectator = await clients.watch(nodes[1], anna)
    await spectator.see(0, connected=True)
    assert len((await spectator.ask("list_tables", "tables"))["tables"]) == 1
    await anna.close()
    await spectator.see(0, connected=False)
    assert (await spectator.ask("list_tables", "tables"))["tables"] == []


async def test_two_who_race_for_the_last_seat_do_not_both_get_it(nodes, clients):
    host = await clients.create(nodes[0])
    racers = [await clients.connect(node) for node in nodes]
    for name, racer in zip("BC", racers, strict=True):
        await racer.receive()
        await racer.send("join", table=host.table, name=name)
    answers = [await racer.receive() for racer in racers]
    assert {answer.get("code") for answer in answers} == {None, "table_full"}


async def test_presence_and_taking_over_a_seat(nodes, clients):
    anna, bruno = await clients.game(*nodes)
    await anna.see(1, connected=True)
    moved = await clients.resume(nodes[0], bruno)
    assert await bruno.closed() == 4000
    assert await anna.drain() == []
    again = await clients.resume(nodes[1], bruno)
    assert await moved.closed() == 4000
    assert await anna.drain() == []
    await again.close()
    await anna.see(1, connected=False)


async def test_players_on_a_node_whose_heartbeat_stops_are_away(nodes, clients):
    anna, _ = await clients.game(*nodes)
    await anna.see(1, connected=True)
    dying = nodes[1].node
    for task in dying._tasks:
        task.cancel()
    await until(lambda: not dying._tasks)
    await dying.store.db.change(
        "UPDATE ladri.nodes SET beat_at = now() - interval '5 s' WHERE id = $1",
        dying.store.peers.node,
    )
    await anna.see(1, connected=False)


async def test_a_stand_in_gives_way_to_a_player_whose_node_was_only_cut_off(nodes, clients, clock):
    mover, other = in_turn(await clients.game(*nodes))
    table = nodes[other.state["seat"]].handlers.registry.by_code[other.table]
    await table.submit(lambda: {"kind": "stand_in", "member": mover.state["seat"]})
    await other.see(mover.state["seat"], stand_in=True)
    clock.advance(0)
    await other.see(mover.state["seat"], stand_in=False)
    await advance([mover, other])


async def test_the_movers_own_node_keeps_their_time(nodes, clients, clock):
    mover, other = in_turn(await clients.game(*nodes, clock_seconds=10))
    seat = mover.state["seat"]
    await other.see(seat, connected=True)
    clock.advance(6)
    nodes[seat].handlers.registry.by_code[mover.table].timer.restart()  # as after an outage there
    clock.advance(9)
    await other.ask("peek", "table_info", table=other.table)
    await advance([mover, other])
    assert other.state["events"][0]["kind"] != "timed_out"


async def test_a_clock_on_both_nodes_moves_once(nodes, clients, clock):
    players = await clients.game(*nodes, clock_seconds=10)
    for step in range(1, 6):
        clock.advance(20)
        assert [(await player.expect("state"))["step"] for player in players] == [step, step]
    await advance(players)
    assert players[0].state["events"][0]["kind"] != "timed_out"


async def test_with_every_notice_lost_play_is_only_delayed(nodes, clients, monkeypatch):
    players = await clients.game(*nodes)
    monkeypatch.setattr(PostgresPeers, "hint", lambda self, table: None)
    await advance(players, 2)
    assert [player.state["step"] for player in players] == [2, 2]


async def test_a_node_that_lags_catches_up_before_it_refuses(nodes, clients, monkeypatch):
    mover, other = in_turn(await clients.game(*nodes))
    monkeypatch.setattr(PostgresPeers, "hint", lambda self, table: None)
    await advance([mover])
    take = {"kind": "take", "card": mover.state["view"]["loot"][0]}
    await other.send("act", step=1, action=take)
    assert [(await other.expect("state"))["step"] for _ in range(2)] == [1, 2]
