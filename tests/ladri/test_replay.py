import json
from copy import deepcopy
from pathlib import Path

import pytest
from click.testing import CliRunner

from client_cli.replay_file import free_path, keep_replay, read_replay, write_replay
from client_cli.terminal import Terminal
from ladri.commands import main
from protocol import make_action
from server.game.legality import canonical
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game, outcome
from tests.client_cli.people import Window, own_home  # noqa: F401
from tests.client_cli.positions import DECK, deal, record

GAME, _ = record()


def replay(data, *flags):
    Path("game.json").write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    result = CliRunner().invoke(main, ["replay", "game.json", *flags], catch_exceptions=False)
    return result.exit_code, result.output


def test_a_saved_replay_is_the_same_when_read_and_is_never_overwritten():
    for name in ("ladri-ABCD2345.json", "ladri-ABCD2345-2.json"):
        path = free_path(GAME)
        assert path == Path(name)
        write_replay(GAME, path)
        assert read_replay(path) == GAME
    assert free_path(GAME | {"table": "../../X"}) == Path("ladri-X.json")
    assert replay(GAME, "--save", "game.json")[0] == 1


def test_a_seat_sees_only_its_own_secrets_and_without_one_all_is_shown():
    _, own = replay(GAME, "--seat", "anna")
    _, everything = replay(GAME)
    assert "Anna Maria hides a card in" in own
    assert "You hide" in own
    assert "hides a card" not in everything
    assert "unknown" not in everything
    assert "Final scores" in own


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_honest_replay_verifies_however_it_was_saved(encoding):
    status, said = replay(
        json.dumps(GAME, indent=2).replace("\n", "\r\n").encode(encoding), "--verify"
    )
    assert status == 0
    assert f"all {len(GAME['moves'])} moves" in said


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (["deal", "secret"], "0" * 64, "does not match the commitment"),
        (["moves", 6, "action"], {"kind": "draw"}, "wrong at move 7 ("),
        (["moves", 2, "seat"], 9, "wrong at move 3 ("),
        (["moves"], [], "stop before"),
        (["result", "scores"], [99, 0], "recorded result"),
        (["version"], 3, "newer ladri"),
        (["rules"], 4, "version 4 of the rules"),
        (["players"], ["Anna"], "2 to 4 players"),
        (["cards", "ring", "copies"], 2**30, "deck cannot be used"),
        (["moves", 3, "action"], None, "moves.3.action is missing or wrong"),
        (["format"], "ladri-seat", "not a ladri-replay file"),
    ],
)
def test_verify_names_the_first_thing_that_is_wrong(path, value, said):
    forged = place = deepcopy(GAME)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    status, output = replay(forged, "--verify")
    assert status == 1
    assert said in output
    assert output.count("\n") == 1


@pytest.mark.parametrize("rules", [1, 2])
def test_a_game_verifies_by_the_rules_that_it_was_played_by_and_by_no_others(rules):
    game = new_game(DECK, deal(2), rules)
    moves = []
    while game.to_act is not None:  # by takes alone, which break the quiet only from rules 2
        action = canonical(make_action(offers(game)[0]))
        moves.append({"seat": game.to_act, "action": action, "timed_out": False})
        apply(game, action)
    played = GAME | {"rules": rules, "deal": deal(2), "moves": moves, "result": outcome(game)}
    assert replay(played, "--verify")[0] == 0
    assert replay(played | {"rules": 3 - rules}, "--verify")[0] == 1


def test_with_no_argument_the_kept_games_are_offered(monkeypatch):
    async def pick_zoe(self, title, entries):
        self.say(*entries)
        return next(index for index, entry in enumerate(entries) if "Zoe" in entry)

    monkeypatch.setattr(Terminal, "choose", pick_zoe)
    keep_replay(GAME | {"table": "BBBB2345", "players": ["Zoe", "Yan"]})
    keep_replay(GAME)
    said = CliRunner().invoke(main, ["replay", "--round", "5"], catch_exceptions=False).output
    assert "  Anna {}, Anna Maria {}\n".format(*GAME["result"]["scores"]) in said
    assert "Zoe takes" in said and "Anna takes" not in said
    assert "Round 5." in said and "Round 4." not in said


async def test_on_a_terminal_it_goes_a_step_at_a_time():
    write_replay(GAME, Path("game.json"))
    with Window("replay", "game.json") as window:
        for asked, keys in [("Move 0 ", "\r"), ("Move 1 ", "back\r"), ("Move 0 ", "round 7\r")]:
            await window.asked(asked)
            window.press(keys)
        await window.until("Round 7 ")
        window.press("4\r")
        await window.until("Final scores")
        window.press("q\r")
        assert await window.status() == 0
