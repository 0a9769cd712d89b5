"""Whole games and single moves, over real sockets."""

import asyncio
from random import Random

import pytest

from protocol.codec import JSON
from server.game.replay import play_back
from server.game.views import events, view
from tests.wire import advance, finish, in_turn, story


@pytest.mark.parametrize("seats", [2, 3, 4])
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
        return [[m for m in c.heard if m["type"] in ("state", "error")] for c in seen]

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
    assert server.metrics.registry.get_sample_value("ladri_hard_fallbacks_total") == 0


async def test_hard_bots_play_as_normal_ones_when_too_many_must_think(server, clients):
    hosts = [await clients.create(server) for _ in range(12)]
    await asyncio.gather(*(host.ask("add_bot", "state", level="hard") for host in hosts))
    for host in hosts:
        if host.state["offers"]:
            await host.send("act", **host.first_move())
    for host in hosts:
        await host.reach(2 if host.state["offers"] else 1)
    assert server.metrics.registry.get_sample_value("ladri_hard_fallbacks_total") > 0


async def test_a_rematch_is_one_new_table_with_the_same_settings_and_a_new_secret(server, clients):
    anna = await clients.create(server, 4, clock_seconds=500)
    bruno = await clients.join(server, anna)
    await anna.send("add_bot", level="random")
    await anna.send("start")
    assert await anna.refused("rematch") == "not_finished"
    await finish([anna, bruno])
    offer = await bruno.ask("rematch", "rematch")
    assert await anna.expect("rematch") == offer == await anna.ask("rematch", "rematch")
    assert await (await clients.resume(server, anna)).expect("rematch") == offer
    again = [await clients.enter(server, "join", table=offer["table"], name=n) for n in "AB"]
    assert again[0].joined["commitment"] != anna.joined["commitment"]
    roster = again[1].roster
    assert (roster["phase"], roster["clock_seconds"], roster["host"]) == ("playing", 500, 0)
    assert [p["bot"] for p in roster["players"]] == [None, None, "random"]


async def test_a_rematch_whose_table_has_expired_gets_another(server, clients):
    anna, bruno = await clients.game(server)
    await finish([anna, bruno])
    first = await anna.ask("rematch", "rematch")
    assert await server.hall.node.store.expire({"lobby": 2**40, "playing": 0, "over": 0})
    second = await anna.ask("rematch", "rematch")
    assert second["table"] != first["table"]
    await clients.enter(server, "join", table=second["table"], name="Anna")
