import json
import pickle
from contextlib import AsyncExitStack
from copy import deepcopy
from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction

import numpy as np
import pytest

from ladri import BuiltInBot, Connection, LocalGame, Refused
from server.game.deck_file import built_in_file
from tests.docs.pages import ROOT
from tests.ladri.local_games import finished, steps


async def receive(table, type_):
    async for message in table:
        if message["type"] == type_:
            return message
    raise AssertionError(f"no {type_} came")


def at(table):
    return {"table": table.invite.code}


@pytest.fixture
async def tables(start_server):
    """Two players and a spectator at a real table, dealt by the seed 5."""
    server = await start_server(seed=5)
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(await Connection.create(server.url, "Anna", 2))
        spectator = await stack.enter_async_context(await Connection.watch(host.invite))
        guest = await stack.enter_async_context(await Connection.join(host.invite, "Bruno"))
        yield {0: host, 1: guest, None: spectator}


async def test_every_state_of_a_whole_game_is_the_one_that_a_server_sends(tables):
    game = LocalGame(2, seed=5)
    assert game.cards == tables[0].cards
    while True:
        for seat, table in tables.items():
            assert await receive(table, "state") == game.state(seat) | at(table)
        if game.to_act is None:
            break
        action = game.suggest()
        await tables[game.to_act].act(game.step, action)
        game.act(action)
    async with await Connection.resume(tables[1].invite, tables[1].token, after=9) as again:
        assert await receive(again, "state") == game.state(1, after=9) | at(again)


async def test_each_refusal_is_the_one_that_a_server_sends(tables):
    game = LocalGame(2, seed=5)
    first, made = game.to_act, game.suggest()
    await tables[first].act(0, made)
    game.act(made)
    while (await receive(tables[1 - first], "state"))["step"] < 1:
        pass
    before, codes = game.state(0), []
    for seat, step, action in [
        (first, 1, made),
        (1 - first, 7, made),
        (1 - first, 1, {"kind": "take", "card": "unicorn"}),
        (1 - first, 1, {"kind": "stash", "card": "coin-1"}),
        (1 - first, 1, None),
    ]:
        await tables[seat].send({"type": "act", "step": step, "action": action})
        with pytest.raises(Refused) as refused:
            game.act(action, seat=seat, step=step)
        assert refused.value.error == await receive(tables[seat], "error")
        codes.append(refused.value.code)
    assert codes == ["not_your_turn", "stale_step", "illegal_action", *["bad_message"] * 2]
    assert game.state(0) == before


def wreck(value):
    for child in value.values() if isinstance(value, dict) else value:
        if isinstance(child, dict | list):
            wreck(child)
    value.clear()


def test_editing_what_went_in_or_came_out_changes_no_game():
    record = finished().replay()
    game = LocalGame(2, seed=1)
    for move in deepcopy(record["moves"]):
        for data in (game.decision(), game.state(0, -1), game.offers, game.cards, game.suggest()):
            wreck(data)
        game.act(move["action"])
        wreck(move)
    wreck(game.replay())
    assert game.replay() == record


def test_a_copy_plays_on_without_the_original():
    for game in steps(LocalGame(3, seed=2), seed=2):
        if game.step % 20 == 0 or game.state(None)["view"]["theft"]:
            before = [game.state(seat, after=-1) for seat in range(3)]
            for _ in zip(range(9), steps(game.copy(), seed=3), strict=False):
                pass
            assert [game.state(seat, after=-1) for seat in range(3)] == before


def test_a_seats_decisions_hold_each_of_its_events_once():
    heard = {0: [], 1: [], 2: []}
    for game in steps(LocalGame(3, seed=4), seed=4):
        heard[game.to_act] += game.decision()["events"]
        assert heard[game.to_act] == game.state(game.to_act, after=-1)["events"]


def test_a_replay_opens_at_any_step_and_can_be_played_on(tmp_path):
    game = LocalGame(3, seed=6, deck="classic")
    states = [game.state(1) for _ in steps(game, seed=6)]
    (path := tmp_path / "game.json").write_text(json.dumps(game.replay()))
    assert LocalGame.from_replay(path).state(1) == game.state(1)
    for step in (0, 31, len(states) - 1):
        again = LocalGame.from_replay(str(path), step)
        assert again.state(1) == states[step]
        again.act(again.suggest())


def test_a_replay_of_1_0_0_is_played_by_its_own_rules():
    path = ROOT / "tests" / "releases" / "1.0.0" / "replay.json"
    game = LocalGame.from_replay(path)
    assert game.state(None)["view"]["rules"] == 1
    assert game.result == json.loads(path.read_bytes())["result"]


def test_a_deck_may_be_a_name_a_file_or_a_catalogue(tmp_path):
    (path := tmp_path / "mine.toml").write_bytes(built_in_file("classic"))
    named = LocalGame(seed=1, deck="classic")
    assert named.cards != LocalGame().cards
    for deck in (path, str(path), named.cards):
        assert LocalGame(seed=1, deck=deck).decision() == named.decision()


def test_house_rules_replace_the_decks_own_and_stay_with_a_replay_or_a_pickle():
    game = LocalGame(np.int64(3), np.int64(1), "quick", {"cards_to_end": np.int64(2)})
    assert game.house_rules == LocalGame(deck="quick").house_rules | {"cards_to_end": 2}
    assert LocalGame(3, 1, game.cards, game.house_rules).decision() == game.decision()
    game = pickle.loads(pickle.dumps(game))
    for _ in steps(game, seed=1):
        pass
    assert LocalGame.from_replay(game.replay(), 0).house_rules == game.house_rules


ONE = IntEnum("Safe", {"SECOND": 1}).SECOND
RED = Enum("Colour", {"RED": "red"}, type=str).RED


@pytest.mark.parametrize(
    "safe", [np.int64(1), np.float32(1), np.array(1), 1.0, Fraction(1), Decimal(1), ONE]
)
def test_a_value_that_equals_an_offered_one_is_that_value(safe):
    game, plain = LocalGame(seed=1), LocalGame(seed=1)
    seat = np.int64(game.to_act)
    action = {"kind": np.str_("upgrade"), "safe": safe, "colour": RED, "pay": np.array(["coin-1"])}
    game.act(action, seat=seat, step=np.int64(0))
    plain.act({"kind": "upgrade", "safe": 1, "colour": "red", "pay": ("coin-1",)})
    assert repr(game.state(seat)) == repr(plain.state(int(seat)))


@pytest.mark.parametrize("safe", [True, np.True_, 0.5, "1", float("nan"), float("inf"), 2**70])
def test_a_value_that_only_looks_like_a_safe_is_refused(safe):
    with pytest.raises(Refused):
        LocalGame(seed=1).act({"kind": "upgrade", "safe": safe, "colour": "red", "pay": ["coin-1"]})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda record: LocalGame(5), "2 to 4 seats"),
        (lambda record: LocalGame(deck=__file__), "the deck cannot be played"),
        (lambda record: LocalGame(house_rules={"abilities": 4}), "abilities must be from"),
        (lambda record: LocalGame().state(-1), "the seats are 0 to 1"),
        (lambda record: LocalGame().replay(), "only a finished game"),
        (lambda record: LocalGame().suggest("clever"), "not a level"),
        (lambda record: LocalGame.from_replay(record).decision(), "the game is over"),
        (lambda record: LocalGame.from_replay(record, 9999), "has the steps 0 to"),
        (lambda record: LocalGame.from_replay(record | {"rules": 9}), "rules, 9"),
        (lambda record: LocalGame.from_replay(record | {"moves": record["moves"][1:]}), "move 1"),
        (lambda record: LocalGame.from_replay(__file__), "JSON"),
        (lambda record: LocalGame.from_replay(record | {"deal": {}}), "secret"),
        (lambda record: BuiltInBot()(LocalGame.from_replay(record, 5).state(0), {}), "missing"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake(finished().replay())
