"""Every release's replay still verifies, and its deck file still gives the same cards."""

from pathlib import Path

import pytest

from client_cli.replay_file import read_replay
from server.game.deck_file import parse_deck
from server.game.replay import play_back


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*/replay.json")), ids=lambda path: path.parent.name
)
def test_the_replay_plays_to_its_result_with_the_cards_of_the_deck_file(path):
    replay = read_replay(path)
    *_, game = play_back(replay)
    assert (game.step, game.reason) == (len(replay["moves"]), replay["result"]["reason"])
    assert parse_deck(path.with_name("deck.toml").read_bytes()).cards == replay["cards"]
