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


def stored_by_each_release(*names):
    paths = sorted(path for name in names for path in Path(__file__).parent.glob(f"*/{name}"))
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}-{path.stem}"
    )


@stored_by_each_release("replay.json")
def test_the_replay_plays_to_its_result_with_the_cards_of_the_deck_file(path):
    replay = read_replay(path)
    *_, game = play_back(replay)
    assert (game.step, game.reason) == (len(replay["moves"]), replay["result"]["reason"])
    deck = parse_deck(path.with_name("deck.toml").read_bytes())
    assert (deck.cards, deck.house_rules) == (replay["cards"], replay.get("house_rules", DRAFT))


@stored_by_each_release("seat.json", "player.json")
def test_a_saved_seat_or_player_opens_with_all_that_it_held(path, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    shutil.copy(path, state_folder(f"{path.stem}s"))
    (opened,), problems = {"seat": saved_seats, "player": saved_players}[path.stem]()
    stored = json.loads(path.read_bytes())
    assert not problems
    header = {"format": f"ladri-{path.stem}", "version": stored["version"]}
    assert holds(header | asdict(opened), stored)
