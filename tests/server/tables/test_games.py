"""Whole games and single moves, over real sockets."""

import asyncio
from random import Random

import pytest

from protocol.codec import JSON
from server.bots.levels import LEVELS
from server.game.replay import play_back
from server.game.views import events, view
from tests.server.game.positions import random_action
from tests.wire import advance, finish, in_turn, story


@pytest.mark.parametrize("seats", [2, 3, pytest.param(4, marks=pytest.mark.slow)])
async def test_a_whole_game_sends_each_seat_just_what_it_may_see(start_server, clients, seats):
    server = await start_server(seed=seats)
    players = await clients.game(server, seats=seats)
    spectator = await clients.watch(server, players[0], codec=JSON)
    result = await finish([*players, spectator], Random(seats))
    replay = (await spectator.ask("get_replay", "replay", table=spectator.table))["replay"]
    assert result == replay["result"] | {"deal": replay["deal"]}
    sent = {
        client.joined["seat"]: [m for m in client.heard if m["type"] == "state"]
        for client in [*players, spectator]
    }
    for game in play_back(replay):
        for seat, states in sent.items():
            state = states[game.step]
            assert (state["step"], state["seat"]) == (game.step, seat)
            assert (state["view"], state["events"]) == (view(game, seat), events(game.news, seat))
            assert bool(state["offers"]) == (seat is not None and seat == game.to_act)
    for client in [*players, spectator]:
        early = repr([m for m in client.heard if not m.get("result") and m["type"] != "replay"])
        assert result["deal"]["secret"] not in early
        assert not any(other.token in early for other in players if other is not client)


async def test_games_that_differ_only_in_one_seats_secrets_look_the_same_to_others(
    start_server, clients
):
    server = await start_server(seed=7)

    async def frames(colour, stashed):
        mover, other = in_turn(await clients.game(server))
        loot = mover.state["view"]["loot"][0]
        for action in [
            {"kind": "take", "card": loot},
            {"kind": "upgrade", "safe": 0, "colour": colour, "pay": ["coin-1"]},
            {"kind": "stash", "card": stashed or loot, "safe": 0},
        ]:
            step = mover.state["step"]
            await mover.ask("act", "state", step=step, action=action)
            for when in (step, step + 1):
                await other.refused(
                    "act", step=when, action={"kind": "stash", "card": loot, "safe": 0}
                )
            await advance([mover, other])
        seen = [other, await clients.watch(server, other), await clients.resume(server, other)]
        for late in seen[1:]:
            await late.reach(0)
        told = [[m for m in c.heard if m["type"] in ("state", "error")] for c in seen]
        return repr(told).replace(other.table, "")

    assert await frames("red", "coin-1") == await frames("green", None)


async def test_an_act_is_checked_for_its_form_then_step_then_turn_then_legality(server, clients):
    mover, other = in_turn(await clients.game(server))
    illegal = {"kind": "take", "card": "moon"}
    assert await other.refused("act", step=5, action={"kind": "take"}) == "bad_message"
    assert await other.refused("act", step=5, action=illegal) == "stale_step"
    assert await other.refused("act", step=-1, action=illegal) == "stale_step"
    assert await other.refused("act", step=0, action=illegal) == "not_your_turn"
    error = await mover.ask("act", "error", id=9, step=0, action=illegal)
    assert (error["code"], error["id"]) == ("illegal_action", 9)
    assert not [m for m in await other.drain() if m["type"] == "state"]
    await advance([mover, other])


async def test_a_move_sent_again_is_applied_once(server, clients):
    players = await clients.game(server)
    mover, other = in_turn(players)
    move = mover.first_move()
    await asyncio.gather(mover.send("act", **move), mover.send("act", **move))
    assert (await mover.expect("error"))["code"] == "already_applied"
    await other.reach(1)
    await advance(players, 4)
    assert await mover.refused("act", **move) == "already_applied"
    assert await mover.refused("act", step=0, action={"kind": "pass"}) == "stale_step"
    assert await other.refused("act", **move) == "stale_step"
    assert mover.state["step"] == 5


async def test_only_a_player_in_a_running_game_can_act(server, clients):
    move = {"step": 0, "action": {"kind": "pass"}}
    stranger, host = await clients.connect(server), await clients.create(server)
    assert await stranger.refused("act", **move) == "not_at_table"
    assert await host.refused("act", **move) == "not_your_turn"
    guest = await clients.join(server, host)
    assert await (await clients.watch(server, host)).refused("act", **move) == "not_your_turn"
    await finish([host, guest])
    assert await host.refused("act", **move | {"step": host.state["step"]}) == "not_your_turn"


@pytest.mark.parametrize("after", [None, -5, 0, 3, 5, 6, 99])
async def test_a_resume_brings_the_events_above_after(server, clients, after):
    players = await clients.game(server)
    await advance(players, 6)
    back = await clients.resume(server, players[0], **({} if after is None else {"after": after}))
    state = await back.expect("state")
    missed = [event for event in story(players[0]) if after is None or event["step"] > after]
    assert state == players[0].state | {"events": missed}


async def test_only_the_token_proves_a_seat(server, clients):
    anna, _ = await clients.game(server)
    thief = await clients.connect(server)
    for guess in (
        "Anna",
        "0",
        "",
        anna.table,
        anna.token[:-1],
        (await clients.create(server)).token,
    ):
        assert await thief.refused("resume", table=anna.table, token=guess) == "bad_token"
    assert (await clients.resume(server, anna)).joined == anna.joined


async def test_a_new_socket_takes_the_seat_at_once_and_the_player_is_never_away(server, clients):
    anna, bruno = await clients.game(server)
    await clients.resume(server, anna)
    assert await anna.closed() == 4000
    await anna.close()
    assert await bruno.drain() == []


async def test_a_replay_is_given_only_after_the_end(server, clients):
    anna, _ = await clients.game(server)
    assert await anna.refused("get_replay", table=anna.table) == "not_finished"


async def test_bots_of_every_level_move(server, clients):
    host = await clients.create(server, 4)
    for level in ("random", "normal", "hard"):
        await host.send("add_bot", level=level)
    await host.reach(0)
    while host.state["step"] < 8:
        if host.state["offers"]:
            await host.send("act", **host.first_move())
        await host.expect("state")
    assert [p["bot"] for p in host.roster["players"]] == [None, "random", "normal", "hard"]


async def test_every_way_of_arriving_tells_each_just_their_own_events(start_server, clients):
    server = await start_server(seed=5, messages_per_second=1000)
    players, rng = await clients.game(server, seats=3), Random(5)
    spectator = await clients.watch(server, players[0])
    for _ in range(45):
        mover = in_turn(players)[0]
        step, action = mover.state["step"], random_action(rng, mover.state["offers"])
        await mover.send("act", step=step, action=action)
        for client in (*players, spectator):
            await client.reach(step + 1)
    for old in (*players, spectator):
        seat, table = old.joined["seat"], {"table": old.table}
        private = {event["seat"] for event in story(old) if event["kind"].startswith("you_")}
        assert private == {seat} - {None}
        ways = [("watch", table)] if seat is None else [("resume", table | {"token": old.token})]
        ways += [(ways[0][0], ways[0][1] | {"after": after}) for after in range(-1, 46)]
        if seat is not None:
            ways.append(("join", table | {"name": "Any", "token": old.token}))
        if seat == 0:
            ways.append(("create", {"name": "Any", "seats": 2, "token": old.token}))
        for type_, fields in ways:
            state = await (await clients.enter(server, type_, **fields)).expect("state")
            missed = [event for event in story(old) if event["step"] > fields.get("after", -1)]
            assert state == old.state | {"events": missed}


async def test_a_position_is_given_only_after_the_end_as_any_seat_or_with_all_shown(
    server, clients
):
    players = await clients.game(server)
    where = {"table": players[0].table, "step": 3}
    await advance(players, 4)
    visitor = await clients.connect(server)
    assert await visitor.refused("get_position", **where) == "not_finished"
    await finish(players)
    for seat, player in enumerate(players):
        (then,) = (m for m in player.heard if m["type"] == "state" and m["step"] == 3)
        position = await visitor.ask("get_position", "position", seat=seat, **where)
        assert (position["view"], position["events"]) == (then["view"], then["events"])
    shown = await visitor.ask("get_position", "position", **where)
    assert shown["view"]["shown"]["players"][1]["hand"] == then["view"]["you"]["hand"]
    assert shown["last_step"] == player.state["step"]
    for wrong in ({"step": -1}, {"step": shown["last_step"] + 1}, {"seat": 2}):
        assert await visitor.refused("get_position", **where | wrong) == "not_allowed"


async def test_peek_says_the_round_and_who_must_decide(server, clients):
    players = await clients.game(server)
    await advance(players, 2)
    info = await players[0].ask("peek", "table_info", table=players[0].table)
    assert (info["round"], info["to_act"]) == (2, in_turn(players)[0].state["seat"])


async def test_hard_is_given_its_own_history_and_nothing_else(server, clients, monkeypatch):
    given = []

    def spy(sight, rng):
        given.append((sight.seat, sight.history.copy()))
        return LEVELS["normal"](sight, rng)

    monkeypatch.setitem(LEVELS, "hard", spy)
    host = await clients.create(server)
    await host.send("add_bot", level="hard")
    await finish([host], Random(1))
    replay = (await host.ask("get_replay", "replay", table=host.table))["replay"]
    history, expected = [], []
    for game in play_back(replay):
        history = history + events(game.news, 1)
        expected += [(1, history)] * (game.to_act == 1)
    assert given == expected
