"""Every release's replay still verifies, and its deck file and saved seat are read whole."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from client_cli.players import saved_players
from client_cli.replay_file import read_replay
from client_cli.seats import saved_seats
from client_cli.stored import state_folder
from protocol.house_rules import DRAFT
from server.game.deck_file import parse_deck
from server.game.replay import play_back
from tests.releases.test_databases import holds


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*/replay.json")), ids=lambda path: path.parent.name
)
def test_the_replay_plays_to_its_result_with_the_cards_of_the_deck_file(path):
    replay = read_replay(path)
    *_, game = play_back(replay)
    assert (game.step, game.reason) == (len(replay["moves"]), replay["result"]["reason"])
    deck = parse_deck(path.with_name("deck.toml").read_bytes())
    assert (deck.cards, deck.house_rules) == (replay["cards"], replay.get("house_rules", DRAFT))


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*/seat.json")), ids=lambda path: path.parent.name
)
def test_the_saved_seat_opens_with_all_that_it_held(path, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    shutil.copy(path, state_folder("seats"))
    (seat,), problems = saved_seats()
    stored = json.loads(path.read_bytes())
    assert not problems
    assert holds({"format": "ladri-seat", "version": stored["version"], **asdict(seat)}, stored)


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*/player.json")), ids=lambda path: path.parent.name
)
def test_the_saved_player_opens_with_all_that_it_held(path, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    shutil.copy(path, state_folder("players"))
    (player,), problems = saved_players()
    stored = json.loads(path.read_bytes())
    assert not problems
    assert holds({"format": "ladri-player", "version": stored["version"], **asdict(player)}, stored)
