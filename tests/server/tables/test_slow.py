"""Games over days: the clock runs whoever is connected, and notices call people back."""

import pytest

from server.gateway.server import running
from server.gateway.settings import Settings
from tests.wire import advance, in_turn, keyed_game, my_games, nothing_happens, story, until

KEYS = ANNA, BRUNO = "a" * 32, "b" * 32
HOUR, DAY = 3600, 86_400


@pytest.fixture
async def server(start_timed):
    return await start_timed()


@pytest.fixture
def notices(server, monkeypatch):
    sent = []
    monkeypatch.setattr(server.node.notices, "send", lambda *notice: sent.append(notice[:2]))
    return sent


async def pass_time(server, clock, seconds):
    """Let the sweep that follows do all that is due."""
    await until(lambda: any(timer.at == clock.time + 10 for timer in clock.timers))
    clock.advance(seconds)
    await until(lambda: any(timer.at == clock.time + 10 for timer in clock.timers))


async def leave_the_table(server, players):
    for player in players:
        await player.close()
    await until(lambda: not server.handlers.registry.by_code)


async def test_the_clock_runs_with_nobody_there(server, clients, clock):
    mover, other = in_turn(await keyed_game(server, clients, *KEYS, clock_seconds=DAY))
    assert mover.state["clock_ms"] == DAY * 1000
    await leave_the_table(server, [mover, other])
    await pass_time(server, clock, DAY - 10)
    back = await clients.resume(server, mover)
    assert (await back.reach(0))["clock_ms"] == 10_000
    await leave_the_table(server, [back])
    await pass_time(server, clock, 10)
    back = await clients.resume(server, other, after=0)
    state = await back.reach(0)
    assert (state["step"], state["clock_ms"]) == (1, DAY * 1000)
    assert state["events"][0]["kind"] == "timed_out"


async def test_nobody_can_give_a_seat_to_a_bot(server, clients, clock):
    mover, other = in_turn(await keyed_game(server, clients, *KEYS, clock_seconds=DAY))
    await mover.close()
    await other.see(mover.state["seat"], connected=False)
    await pass_time(server, clock, HOUR)
    error = await other.ask("stand_in", "error", seat=mover.state["seat"])
    assert (error["reason"], other.roster["stand_ins"]) == ("no_stand_ins", False)


async def test_a_lobby_keeps_its_seats_and_stays_listed(server, clients, clock):
    anna = await clients.create(server, 3, clock_seconds=DAY, public=True)
    bruno = await clients.join(server, anna)
    await anna.close()
    await bruno.see(0, connected=False)
    await pass_time(server, clock, HOUR)
    assert await nothing_happens(bruno)
    assert (await bruno.ask("start", "error"))["retry_after_ms"] == (DAY - HOUR) * 1000 + 1
    await leave_the_table(server, [bruno])
    await pass_time(server, clock, 5 * DAY)
    listed = await (await clients.connect(server)).ask("list_tables", "tables")
    assert [table["names"] for table in listed["tables"]] == [["Anna", "Bruno"]]


async def test_three_timeouts_in_a_row_are_a_resignation(server, clients, clock):
    players = idler, other = in_turn(await keyed_game(server, clients, *KEYS, clock_seconds=DAY))
    for moves_in_time in (False, False, True, False, False, False):
        assert not other.state["result"]
        step = idler.state["step"]
        await (advance(players) if moves_in_time else pass_time(server, clock, DAY))
        for player in players:
            await player.reach(step + 1)
            await player.drain()
        if not other.state["result"]:
            await advance(players)
    assert other.state["result"]["reason"] == "resigned"
    assert other.state["result"]["winners"] == [other.state["seat"]]


async def test_bots_move_with_nobody_there(server, clients, clock):
    anna = await clients.create(server, 3, clock_seconds=DAY, key=ANNA)
    for _ in range(2):
        await anna.ask("add_bot", "roster")
    if (await anna.reach(0))["offers"]:
        await advance([anna])
    await leave_the_table(server, [anna])
    await pass_time(server, clock, 10)
    (game,) = (await my_games(server, clients, ANNA))["games"]
    assert (game["your_turn"], game["clock_ms"]) == (True, DAY * 1000)


async def test_after_an_outage_there_is_an_hour_to_move(tmp_path, clients, clock, start_timed):
    settings = Settings(db=tmp_path / "ladri.sqlite", host="127.0.0.1", port=0, ping_interval=1e9)
    async with running(settings, clock) as before:
        _, other = in_turn(await keyed_game(before, clients, *KEYS, clock_seconds=DAY))
    clock.advance(3 * DAY)
    server = await start_timed()
    await pass_time(server, clock, HOUR - 10)
    back = await clients.resume(server, other)
    assert ((await back.reach(0))["step"], back.state["clock_ms"]) == (0, 10_000)
    await pass_time(server, clock, 10)
    await back.reach(1)
    assert [event["kind"] for event in story(back)].count("timed_out") == 1


async def test_a_notice_comes_once_and_only_to_someone_away(server, clients, clock, notices):
    players = mover, other = in_turn(await keyed_game(server, clients, *KEYS, clock_seconds=DAY))
    away = other.roster["players"][other.state["seat"]]["player"]
    await advance(players, 2)
    assert notices == []
    await other.close()
    await mover.see(other.state["seat"], connected=False)
    await advance([mover])
    for _ in range(3):
        await pass_time(server, clock, 7 * HOUR)
    await pass_time(server, clock, HOUR)
    await mover.ask("resign", "state")
    for _ in range(2):
        await mover.ask("rematch", "rematch")
    assert notices == [(away, kind) for kind in ("turn", "clock", "over", "invitation")]


async def test_asking_and_declining_over_and_over_sends_one_notice(server, clients, notices):
    anna, bruno = await keyed_game(server, clients, *KEYS)
    await anna.ask("resign", "state")
    await bruno.close()
    await anna.see(1, connected=False)
    for _ in range(3):
        code = (await anna.ask("rematch", "rematch"))["table"]
        await anna.ask("decline", "done", table=code, key=ANNA)
    assert [kind for _, kind in notices] == ["invitation"]


async def test_whoever_asked_for_a_live_rematch_is_called_back_when_it_fills(
    server, clients, notices
):
    anna, bruno = await keyed_game(server, clients, *KEYS)
    await anna.ask("resign", "state")
    code = (await anna.ask("rematch", "rematch"))["table"]
    asker = await clients.enter(server, "join", table=code, name="Anna", key=ANNA)
    await asker.close()
    await until(lambda: server.handlers.registry.by_code[code].presence.away_since)
    await clients.enter(server, "join", table=code, name="Bruno", key=BRUNO)
    assert notices == [(bruno.roster["players"][0]["player"], "invitation")]
