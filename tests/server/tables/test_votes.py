"""Nobody holds up the table: stand-ins, and starting without the host."""

from server.tables import decisions
from tests.wire import advance, finish, in_turn, nothing_happens, story


async def refusal(client, type_, **fields):
    error = await client.ask(type_, "error", **fields)
    return error["code"], error.get("reason") or error.get("retry_after_ms")


async def test_a_bot_stands_in_after_60_seconds_until_the_owner_returns(
    start_timed, clients, clock
):
    server = await start_timed(bot_delay=1)
    mover, other = in_turn(await clients.game(server))
    seat = mover.state["seat"]
    await mover.close()
    await other.see(seat, connected=False)
    clock.advance(59)
    assert await refusal(other, "stand_in", seat=seat) == ("too_early", 1001)
    clock.advance(1)
    await other.send("stand_in", seat=seat)
    await other.see(seat, stand_in=True)
    clock.advance(1)
    await other.reach(1)
    await advance([other])
    back = await clients.resume(server, mover, after=0)
    await other.see(seat, stand_in=False, connected=True)
    clock.advance(10)
    assert (await back.reach(0))["offers"]
    assert story(back)[0] == {"kind": "stood_in", "step": 1, "seat": seat}
    assert await nothing_happens(back)


async def test_a_bot_decides_once_for_a_silent_player_when_all_the_others_ask(
    start_timed, clients, clock
):
    players = await clients.game(await start_timed(), seats=3)
    mover, one, two = in_turn(players)
    seat = mover.state["seat"]
    clock.advance(59)
    assert await refusal(one, "stand_in", seat=seat) == ("too_early", 1001)
    clock.advance(1)
    assert await refusal(mover, "stand_in", seat=seat) == ("not_allowed", "own_seat")
    idle = two.state["seat"]
    assert await refusal(one, "stand_in", seat=idle) == ("not_allowed", "not_their_turn")
    for _ in range(2):
        assert (await one.ask("stand_in", "roster", seat=seat))["asked"] == [one.state["seat"]]
    assert (await mover.expect("roster"))["asked"] == [one.state["seat"]]
    await two.send("stand_in", seat=seat)
    assert (await mover.reach(1))["events"][0] == {"kind": "stood_in", "step": 1, "seat": seat}
    assert (await mover.expect("roster"))["asked"] == []
    assert not mover.roster["players"][seat]["stand_in"]
    for player in players:
        await player.reach(1)
    following, asker, _ = in_turn(players)
    assert (await refusal(asker, "stand_in", seat=following.state["seat"]))[0] == "too_early"
    await finish(players)
    moves = (await one.ask("get_replay", "replay", table=one.table))["replay"]["moves"]
    assert [step for step, move in enumerate(moves) if move.get("stood_in")] == [0]


async def test_a_vote_dies_with_its_decision(start_timed, clients, clock):
    players = await clients.game(await start_timed(), seats=3)
    mover, one, two = in_turn(players)
    seat = mover.state["seat"]
    clock.advance(60)
    await one.ask("stand_in", "roster", seat=seat)
    await advance(players, 3)
    clock.advance(60)
    await two.drain()
    assert (await two.ask("stand_in", "roster", seat=seat))["asked"] == [two.state["seat"]]
    assert await nothing_happens(two)


async def test_nobody_waits_for_the_vote_of_a_program_or_of_someone_away(
    start_timed, clients, clock
):
    server = await start_timed()
    anna = await clients.create(server, 4)
    others = [
        await clients.join(server, anna, name, program=name == "Robo")
        for name in ("Robo", "Gone", "Dario")
    ]
    players = [anna, *others]
    for player in players:
        await player.reach(0)
    while not anna.state["offers"]:
        await advance(players)
    await others[1].close()
    await others[2].see(2, connected=False)
    clock.advance(60)
    state = await others[2].ask("stand_in", "state", seat=0)
    assert state["events"][0]["kind"] == "stood_in"


async def test_reconnecting_now_and_then_does_not_hold_the_table_up(start_timed, clients, clock):
    mover, other = in_turn(await clients.game(await start_timed()))
    clock.advance(60)
    await mover.close()
    await other.see(mover.state["seat"], connected=False)
    assert (await other.ask("stand_in", "state", seat=mover.state["seat"]))["step"] == 1


async def test_with_a_clock_a_bot_stands_in_only_for_the_absent(start_timed, clients, clock):
    mover, other = in_turn(await clients.game(await start_timed(), clock_seconds=600))
    seat = mover.state["seat"]
    clock.advance(60)
    assert await refusal(other, "stand_in", seat=seat) == ("not_allowed", "clock_runs")
    await mover.close()
    await other.see(seat, connected=False)
    assert (await refusal(other, "stand_in", seat=seat))[0] == "too_early"
    clock.advance(60)
    await other.ask("stand_in", "roster", seat=seat)
    clock.advance(0)
    assert (await other.reach(1))["events"][0]["kind"] == "stood_in"


async def test_a_table_can_forbid_stand_ins(start_timed, clients, clock):
    mover, other = in_turn(await clients.game(await start_timed(), stand_ins=False))
    await mover.close()
    await other.see(mover.state["seat"], connected=False)
    clock.advance(200)
    assert not other.roster["stand_ins"]
    refused = await refusal(other, "stand_in", seat=mover.state["seat"])
    assert refused == ("not_allowed", "no_stand_ins")


async def test_the_others_can_start_without_a_silent_host(start_timed, clients, clock):
    server = await start_timed()
    host = await clients.create(server, 4)
    clock.advance(1000)
    bruno, carla = await clients.join(server, host), await clients.join(server, host, "Carla")
    clock.advance(119)
    assert await refusal(bruno, "start") == ("not_host", 1001)
    clock.advance(1)
    assert (await bruno.ask("start", "roster"))["asked"] == [1]
    await carla.send("start")
    assert len((await host.reach(0))["view"]["players"]) == 3
    assert host.roster["asked"] == []


async def test_a_private_lobbys_host_keeps_seat_and_role_while_away(start_timed, clients, clock):
    server = await start_timed()
    anna = await clients.create(server, 4)
    bruno, carla = await clients.join(server, anna), await clients.join(server, anna, "Carla")
    for seat, away in ((0, anna), (2, carla)):
        await away.close()
        await bruno.see(seat, connected=False)
    clock.advance(120)
    await bruno.expect("roster", lambda roster: len(roster["players"]) == 2)
    clock.advance(1000)
    assert await nothing_happens(bruno)
    back = await clients.resume(server, anna)
    assert (back.joined["seat"], back.roster["host"]) == (0, 0)
    await back.close()
    await bruno.send("start")
    await bruno.reach(0)
    assert (await (await clients.resume(server, anna)).reach(0))["seat"] == 0


async def test_a_host_who_fills_the_log_cannot_freeze_the_game(
    start_timed, clients, clock, monkeypatch
):
    mover, other = in_turn(await clients.game(await start_timed()))
    monkeypatch.setattr(decisions, "MAX_CHANGES", 2)
    await mover.close()
    await other.see(mover.state["seat"], connected=False)
    clock.advance(60)
    await other.ask("stand_in", "roster", seat=mover.state["seat"])
    assert other.state["events"][0]["kind"] == "stood_in"


async def test_a_vote_is_carried_as_soon_as_its_last_holdout_goes(start_timed, clients, clock):
    mover, asker, holdout = in_turn(await clients.game(await start_timed(), seats=3))
    clock.advance(60)
    await asker.ask("stand_in", "roster", seat=mover.state["seat"])
    await holdout.close()
    await asker.see(holdout.state["seat"], connected=False)
    clock.advance(0)
    assert (await asker.reach(1))["events"][0]["kind"] == "stood_in"


async def test_two_idlers_cannot_hold_up_a_third_player(start_timed, clients, clock):
    mover, asker, _ = in_turn(await clients.game(await start_timed(), seats=3))
    clock.advance(60)
    await asker.ask("stand_in", "roster", seat=mover.state["seat"])
    clock.advance(59)
    assert await nothing_happens(asker)
    clock.advance(1)
    assert (await asker.reach(1))["events"][0]["kind"] == "stood_in"


async def test_nor_can_they_keep_a_game_from_starting(start_timed, clients, clock):
    server = await start_timed()
    host = await clients.create(server, 4)
    asker, _ = await clients.join(server, host), await clients.join(server, host, "Carla")
    clock.advance(120)
    await asker.drain()
    await asker.ask("start", "roster")
    clock.advance(119)
    assert await nothing_happens(asker)
    clock.advance(1)
    await asker.reach(0)
