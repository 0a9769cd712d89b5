from collections import Counter

import pytest

from ladri.simulator.report import interval, report
from ladri.simulator.runner import simulate
from ladri.simulator.tally import Tally
from server.game.deck_file import standard_deck
from tests.server.game.positions import DECK, FULL, cubes, play, player, position


@pytest.mark.parametrize(
    ("wins", "games", "expected"),
    [(50, 100, [0.4038, 0.5962]), (0, 10, [0, 0.2775]), (10, 10, [0.7225, 1])],
)
def test_the_interval_is_wilsons(wins, games, expected):
    assert interval(wins, games) == expected


def test_a_game_is_counted_by_bot_and_by_turn_order_and_a_shared_win_is_split():
    def match():
        last = player("ring", [*FULL[:2], "rrr: ring ring"])
        game = position(player(safes=FULL[:1]), last, player("coin-1", FULL, "rgy"))
        game.players[0].safes[1] = player(safes=["rg: crown gas"]).safes[0]
        game.turn = 1
        yield game
        for kind, fields in [
            ("stash", {"card": "ring", "safe": 2}),
            ("rob", {"seat": 0, "safe": 1, "cubes": cubes("rg")}),
            ("draw", {}),
            ("rekey", {"cubes": cubes("y")}),
            ("take", {"card": "watch"}),
        ]:
            play(game, kind, **fields)
            yield game

    tally = Tally()
    tally.watch(match(), order=[2, 0, 1])
    found = report(tally, DECK.cards, ["normal"] * 3, seed=0)
    assert found["wins_by_order"] == [0.5, 0.5, 0]
    assert found["wins"] == [0.5, 0, 0.5]
    assert found["endings"] == {"full": 1, "quiet": 0, "dawn": 0}
    assert found["thefts_per_game"] == found["traps_per_game"] == found["stolen_per_game"] == 1
    fates = {(id_, fate) for id_, card in found["cards"].items() for fate in card if card[fate]}
    assert fates == {("ring", "stashed"), ("gas", "used"), ("crown", "stolen"), ("watch", "taken")}


def test_each_bot_takes_each_place_in_the_turn_order_equally_often():
    played = []
    found = simulate(standard_deck(), ["random", "normal", "random"], 6, 1, 1, played.append)
    assert (found["wins"], found["wins_by_order"]) == ([0, 6, 0], [2, 2, 2])
    assert played[-1] == Counter(found["rounds"]).total() == 6


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_standard_deck_makes_games_that_end_in_time_with_thefts_and_traps(seats):
    found = simulate(standard_deck(), ["normal"] * seats, games=30, seed=1, jobs=1)
    assert found["endings"]["full"] >= 26
    assert found["median_rounds"] <= 50
    assert found["thefts_per_game"] >= 2
    assert found["traps_per_game"] >= 0.5
