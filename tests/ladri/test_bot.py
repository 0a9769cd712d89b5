import asyncio
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

from ladri import Connection, make_action
from ladri.commands.bot import bot
from ladri.local.strategy import BUILT_IN_BOTS
from ladri.online.playing import OnlineBot, next_state, play, play_once
from ladri.strategies.running import BuiltInStrategy
from tests.processes import LADRI

MINE = Path(__file__).with_name("strategies.py")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))


async def run(*words):
    """The command on a thread, which leaves the test's loop to the server."""
    return await asyncio.to_thread(CliRunner().invoke, bot, [str(word) for word in words])


async def play_out(table):
    async for message in table:
        if message["type"] == "state" and message["result"]:
            return message
        if message["type"] == "state" and message["offers"]:
            await table.act(message["step"], make_action(message["offers"][-1]))
    raise AssertionError("the connection ended before the game")


async def test_it_finds_a_free_name_and_plays_from_the_whole_history(server, monkeypatch):
    sights = []

    def spy(sight, rng):
        sights.append((list(sight.history), sight.view["round"]))
        return BUILT_IN_BOTS["normal"](sight, rng)

    monkeypatch.setitem(BUILT_IN_BOTS, "hard", spy)
    async with await Connection.create(server.url, "Hard bot 1", 2) as table:
        outcome, end = await asyncio.gather(run(table.invite, "--level", "Hard"), play_out(table))
        assert table.roster["players"][1]["name"] == "Hard bot 2"
        assert [player.get("program", False) for player in table.roster["players"]] == [False, True]
    assert outcome.exit_code == 0
    assert f"The scores: {end['result']['scores']}" in outcome.output
    history, rounds = sights[-1]
    assert history[0]["kind"] == "dealt"
    assert {event["step"] for event in history} == set(range(history[-1]["step"] + 1))
    assert history[-1]["step"] >= rounds


async def test_a_strategy_is_told_at_a_real_table_just_what_the_simulator_tells_it(server):
    async with await Connection.create(server.url, "Anna", 2, deck="quick") as table:
        playing = run(table.invite, "--strategy", f"{MINE}:Auditor")
        outcome, _ = await asyncio.gather(playing, play_out(table))
    assert outcome.exit_code == 0, outcome.output
    assert "The scores: " in outcome.output


async def test_as_host_it_asks_for_a_stand_in_when_the_clock_runs_out_on_an_absent_guest(
    start_timed, clock
):
    server, player = await start_timed(), OnlineBot("normal", None, None, None)
    async with await Connection.create(server.url, "Robin", 2, public=True, program=True) as table:
        await (await Connection.join(table.invite, "Anna")).close()
        first = await next_state(table)
        playing = asyncio.create_task(play(player, BuiltInStrategy("normal"), table, first))
        async with await Connection.watch(table.invite) as watching:
            async for _ in watching:
                if watching.roster["players"][1]["stand_in"]:
                    break
                if watching.state and watching.state["view"]["to_act"] == 1:
                    clock.advance(61)
        playing.cancel()
    assert watching.state["result"] is None


@pytest.mark.parametrize(("ending", "reason"), [("resign", "resigned"), ("end_game", "agreed")])
async def test_a_game_that_a_guest_ends_early_has_its_result_told(server, ending, reason):
    class Listener(BuiltInStrategy):
        def game_over(self, state):
            told.append((state["view"]["house_rules"]["guess_hint"], state["events"][-1]["reason"]))

    told = []
    player = OnlineBot("normal", partial(Listener, "normal"), None, None)
    async with await Connection.create(server.url, "Anna", 2, deck="quick") as table:
        playing = asyncio.create_task(play_once(player, table.invite))
        await next_state(table)
        await table.send({"type": ending})
        await playing
    assert told == [(True, reason)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "said"),
    [("illegal", "illegal move"), ("forgetful", "illegal move"), ("asleep", "did not answer")],
)
async def test_a_strategy_that_fails_is_reported_and_holds_nobody_up(server, name, said):
    async with await Connection.create(server.url, "Anna", 2, deck="quick") as table:
        playing = run(table.invite, "--strategy", f"{MINE}:{name}", "--patience", 0.5)
        outcome, _ = await asyncio.gather(playing, play_out(table))
    assert outcome.exit_code == 1
    assert said in outcome.stderr
    assert "The position for seat 1" in outcome.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ftp://nowhere"], "an invite looks like"),
        (["{server}"], "an invite ends in /t/CODE"),
        (["{server}/t/22222222"], "no table with that code"),
        (["{invite}", "--name", "anna"], "has that name"),
        (["{invite}", "--ca", __file__], "holds no PEM certificate"),
        (["{invite}", "--strategy", "mine.py:choose"], "there is no file mine.py"),
        (["{invite}", "--strategy", f"{MINE}:wander", "--level", "hard"], "not both"),
        (["{invite}", "--stay"], "give just the server"),
        (["{invite}", "--seats", "3"], "go with --stay"),
        (["{server}", "--stay", "--name", "x" * 25], "`name`"),
    ],
)
async def test_a_mistake_gets_a_plain_message(server, words, message):
    async with await Connection.create(server.url, "Anna", 2) as table:
        outcome = await run(*(w.format(server=server.url, invite=table.invite) for w in words))
    assert isinstance(outcome.exception, SystemExit)
    assert message in outcome.stderr.splitlines()[-1]


async def test_a_club_says_that_it_needs_its_password(start_server):
    server = await start_server(password="sesame")
    assert "see --password" in (await run(server.url, "--stay", "--password", "no")).stderr


if sys.platform != "win32":

    @pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
    async def test_an_interrupted_bot_gives_up_its_seat(server, how):
        async with await Connection.create(server.url, "Anna", 3) as table:
            words = [*LADRI, "bot", str(table.invite)]
            process = await asyncio.create_subprocess_exec(
                *words,
                stdout=subprocess.PIPE,
                # A test run in the background inherits an ignored SIGINT.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            assert (await process.stdout.readline()).startswith(b"Seated at")
            process.send_signal(how)
            await process.wait()
            seated = []
            async for message in table:
                if message["type"] == "roster":
                    seated.append([player["connected"] for player in message["players"]])
                    if [True, True] in seated[:-1]:
                        break
            assert seated[-1] == [True]


@pytest.mark.slow
def test_it_passes_check_client():
    words = [*LADRI, "check-client", "--patience", "30", "--", *LADRI, "bot"]
    check = subprocess.run(words, capture_output=True, text=True)
    assert check.returncode == 0, check.stdout + check.stderr
    assert "14 of 14 scenes passed." in check.stdout
