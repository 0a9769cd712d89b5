import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from ladri import LocalGame
from ladri.local.recorded_game import RecordedGame, seeded_deal
from ladri.simulator.comparison import Findings, Ratio, z_score
from ladri.simulator.counts import WIN, Counts, DealResult
from ladri.simulator.plan import Plan
from ladri.simulator.report import interval, report
from ladri.simulator.runner import play
from ladri.strategies.running import restricted
from server.game.deck_file import built_in
from tests.server.game.positions import DECK, FULL, cubes, player, position


def simulate(plan):
    findings = Findings(plan)
    for deal in play(plan, jobs=1):
        findings.add(deal)
    return findings.reports()[0]


@pytest.mark.parametrize(
    ("wins", "games", "expected"),
    [(50, 100, [0.4038, 0.5962]), (0, 10, [0, 0.2775]), (10, 10, [0.7225, 1])],
)
def test_for_independent_games_the_interval_is_wilsons(wins, games, expected):
    deals = Counter({DealResult(0, 1, WIN): wins, DealResult(0, 1, 0): games - wins})
    assert interval(deals) == expected


@pytest.mark.parametrize("chances", [(0.9, 0.3), (0.6, 0.6)], ids=["by deal", "independent"])
@pytest.mark.parametrize("swapped", [False, True], ids=["same luck", "opposite luck"])
def test_the_interval_holds_the_truth_about_95_times_in_100(chances, swapped):
    rng, held = Random(1), 0
    for _ in range(400):
        deals = Counter()
        for _ in range(100):
            lucky = rng.randrange(2)
            wins = sum(rng.random() < chances[lucky ^ (swapped and game)] for game in (0, 1))
            deals[DealResult(0, 2, wins * WIN)] += 1
        low, high = interval(deals)
        held += low <= 0.6 <= high
    assert 368 <= held <= 392


@pytest.mark.parametrize(("second", "least", "most"), [(0.3, 10, 30), (0.38, 360, 400)])
def test_chance_marks_a_difference_about_once_in_20_and_a_real_one_is_found(second, least, most):
    rng, marked = Random(1), 0

    def deal(chance):
        turns = rng.randrange(5, 60)
        return Ratio(sum(rng.random() < chance for _ in range(turns)), turns)

    for _ in range(400):
        marked += abs(z_score(Counter((deal(0.3), deal(second)) for _ in range(30)), 1)) > 1.96
    assert least <= marked <= most


def test_the_first_theft_is_in_the_round_that_the_players_were_shown(tmp_path):
    for number in range(6):
        plan = Plan([built_in("classic")], ["normal"] * 2, range(number, number + 1), 1)
        found = simulate(replace(plan, replays=tmp_path))
        moves = json.loads((path := tmp_path / f"game-{number + 1}.json").read_text())["moves"]
        game, rounds = LocalGame.from_replay(path, 0), []
        for move in moves:
            shown = game.decision()["view"]["round"]
            game.act(move["action"])
            rounds += [shown for e in game.state(None)["events"] if e["kind"] == "theft_ended"]
        assert found["median_first_theft"] == min(rounds, default=None)


def test_a_game_is_counted_by_bot_and_by_turn_order_and_a_shared_win_is_split():
    last = player("ring", [*FULL[:2], "rrr: ring ring"])
    game = position(player("crown", FULL[:1]), last, player("coin-1", FULL, "rgy"), fence="coin-6")
    game.players[0].safes[1] = player(safes=["rg: crown gas"]).safes[0]
    game.turn = 1
    recorded, counts = RecordedGame(game, seeded_deal(0, 3), [], [[]]), Counts()
    for action in [
        {"kind": "stash", "card": "ring", "safe": 2},
        {"kind": "rob", "seat": 0, "safe": 1, "cubes": cubes("rg")},
        {"kind": "draw"},
        {"kind": "rekey", "cubes": cubes("y")},
        {"kind": "sell", "card": "crown", "coins": ["coin-6"]},
    ]:
        view = recorded.decision(game.to_act)["view"]
        counts.count_position(DECK, view | {"loot": ["ring" if game.step else "dog"]})
        recorded.act(game.to_act, game.step, action)
    counts.count_deal([(recorded, [2, 0, 1])])
    found = report(counts, Plan([DECK], ["normal"] * 3, range(1), seed=0), DECK)
    assert found["wins_by_order"] == [0.5, 0.5, 0]
    assert found["wins"] == [0.5, 0, 0.5]
    assert found["endings"] == {"full": 1, "quiet": 0, "dawn": 0}
    assert found["thefts_per_game"] == found["traps_per_game"] == found["stolen_per_game"] == 1
    assert found["thefts_by_means"] == {"cubes": 1}
    assert (found["actions"]["rob"], found["actions_per_game"]["rob"]) == (0.2, 1)
    assert found["loot_with_object"] == 0.6667
    assert (found["median_first_theft"], found["turns_at_rivals"]) == (1, 0.3333)
    assert found["sales_at_full_value"] == found["thief_stops"] == 0
    fates = {f"{id_} {fate}" for id_, card in found["cards"].items() for fate in card if card[fate]}
    assert fates == {"ring stashed", "gas used", "crown stolen", "crown sold", "coin-6 taken"}


def test_each_deal_is_played_once_with_each_bot_in_each_place(tmp_path):
    plan = Plan(
        [built_in("standard")], ["random", "normal", "random"], range(6), 1, replays=tmp_path
    )
    found = simulate(plan)
    assert (found["wins"], found["wins_by_order"]) == ([0, 6, 0], [2, 2, 2])
    deals = [repr(LocalGame.from_replay(path, 0).decision()) for path in sorted(tmp_path.iterdir())]
    assert [deals.index(deal) for deal in deals] == [0, 0, 0, 3, 3, 3]


def test_a_denied_card_goes_from_the_offers_and_the_other_cards_stay():
    offers = [
        {"kind": "take", "options": {"card": ["dog", "ring"]}},
        {"kind": "stash", "options": {"card": ["dog"], "safe": [0]}},
        {"kind": "rob", "options": {"safe": [0]}},
    ]
    assert restricted(offers, ("dog", "rob")) == [{"kind": "take", "options": {"card": ["ring"]}}]
    assert offers[0]["options"]["card"] == ["dog", "ring"]


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_standard_deck_makes_games_that_end_in_time_with_thefts_and_full_prices(seats):
    found = simulate(Plan([built_in("standard")], ["normal"] * seats, range(60), seed=1))
    assert found["endings"]["full"] >= 53
    assert found["median_rounds"] <= 50
    assert found["thefts_per_game"] >= 1
    assert found["loot_with_object"] >= 0.7
    assert found["sales_at_full_value"] >= 0.5
