import pytest
from pydantic import TypeAdapter

from protocol.replay import Replay
from server.game.deck_file import built_in
from server.game.replay import Discrepancy, play_back, record_of
from server.game.rules import replay_move
from server.game.turns import new_game, outcome
from server.game.views import view
from tests.server.game.positions import DECK, FULL, cubes, deal, idle, play, player, position


def filled(*rivals):
    """Seat 0 has just filled their safes."""
    game = position(player("dog", [*FULL[:2], "rrr: ring ring"]), *rivals)
    assert "last_turns" in play(game, "stash", card="dog", safe=2)
    return game


def test_full_safes_give_every_other_player_one_last_turn():
    game = filled(player(), player())
    assert view(game, None)["endings"]["full"] == 2
    idle(game)
    assert outcome(game) is None
    idle(game)
    assert outcome(game) == {"scores": [32, 0, 0], "winners": [0], "reason": "full"}
    assert game.to_act is None


def test_only_coins_and_objects_in_safes_score_and_equal_scores_share_the_win():
    rich = player("crown", ["rrr: crown crown crown", "rrr: coin-6 coin-2 dynamite"], "rrr")
    game = filled(rich)
    idle(game)
    assert outcome(game) == {"scores": [32, 32], "winners": [0, 1], "reason": "full"}


def test_a_theft_does_not_cancel_the_last_turns_and_is_played_out():
    game = filled(player(skills="rrr"))
    play(game, "rob", seat=0, safe=0, cubes=cubes("rrr"))
    play(game, "stop")
    assert outcome(game) is None
    play(game, "rekey", cubes=cubes("gg"))
    assert outcome(game) == {"scores": [28, 0], "winners": [0], "reason": "full"}


def test_a_second_player_filling_their_safes_does_not_restart_the_last_turns():
    game = filled(player("ring", [*FULL[:2], "rrr: ring ring"]), player())
    play(game, "stash", card="ring", safe=2)
    idle(game)
    assert outcome(game)["winners"] == [1]


def test_a_last_turn_lost_to_gas_is_still_the_last():
    game = position(player("ring", [*FULL[:2], "rrr: ring ring"]))
    game.players[1].gassed = True
    assert play(game, "stash", card="ring", safe=2) == [
        "stashed",
        "last_turns",
        "turn_lost",
        "ended",
    ]


def test_ten_rounds_of_quiet_turns_end_the_game():
    game = position(player(), player(), player())
    idle(game, 29)
    assert view(game, None)["endings"]["quiet"] == 1
    idle(game)
    assert outcome(game)["reason"] == "quiet"


def test_a_take_a_level_raised_or_a_card_in_or_out_of_a_safe_breaks_the_quiet():
    for kind, fields, breaks in [
        ("take", {"card": "watch"}, True),
        ("upgrade", {"safe": 1, "colour": "red", "pay": ["coin-1"]}, True),
        ("train", {"colour": "yellow", "pay": ["coin-1"]}, True),
        ("stash", {"card": "ring", "safe": 0}, True),
        ("rob", {"seat": 1, "safe": 0, "cubes": ["red"]}, True),
        ("rob", {"seat": 1, "safe": 0, "cubes": ["green"]}, False),
        ("examine", {"seat": 1, "safe": 0, "position": 0, "colour": "red"}, False),
        ("sell", {"card": "ring", "coins": ["coin-3"]}, False),
    ]:
        game = position(
            player("coin-1 ring", ["r"], "rg"), player(safes=["r: ring"]), fence="coin-3"
        )
        idle(game, 10)
        play(game, kind, **fields)
        assert view(game, None)["endings"]["quiet"] == (20 if breaks else 9), kind


@pytest.mark.parametrize(("rules", "reason"), [(1, "quiet"), (2, None)])
def test_ten_rounds_of_taking_cards_end_a_game_only_under_rules_1(rules, reason):
    game = new_game(DECK, deal(1, 2), rules)
    for _ in range(20):
        play(game, "take", card=game.loot[0])
    assert (game.reason, view(game, None)["rules"]) == (reason, rules)


def test_a_replay_is_played_back_by_the_rules_that_it_names():
    game, moves = new_game(DECK, deal(1, 2), rules=1), []
    while game.to_act is not None:
        action = {"kind": "take", "card": game.loot[0]}
        moves.append({"seat": game.to_act, "action": action, "timed_out": False})
        play(game, **action)
    replay = {"cards": DECK.cards, "deal": deal(1, 2), "moves": moves, "result": outcome(game)}
    *_, replayed = play_back(replay | {"rules": 1})
    assert view(replayed, 0) == view(game, 0)
    with pytest.raises(Discrepancy, match="the moves stop before"):
        list(play_back(replay | {"rules": 2}))


def test_dawn_comes_after_round_100():
    game = position()
    game.turns_played = game.quiet_since = 198
    idle(game)
    assert (game.round, view(game, None)["endings"]["dawn"], outcome(game)) == (100, 1, None)
    idle(game)
    assert (game.round, outcome(game)["reason"]) == (100, "dawn")


def test_quiet_comes_before_dawn():
    game = position()
    game.turns_played, game.quiet_since = 199, 180
    idle(game)
    assert outcome(game)["reason"] == "quiet"


def test_dawn_does_not_shorten_the_last_turns():
    game = position(player("ring", [*FULL[:2], "rrr: ring ring"]))
    game.turns_played = game.quiet_since = 199
    play(game, "stash", card="ring", safe=2)
    assert outcome(game) is None
    idle(game)
    assert outcome(game)["reason"] == "full"


def test_all_is_shown_at_the_end_and_not_before():
    game = filled(player("gas"))
    assert view(game, None)["shown"] is None
    idle(game)
    shown = view(game, None)["shown"]["players"]
    assert shown[1]["hand"] == ["coin-3", "gas"]
    assert shown[0]["safes"][2] == {"cards": ["ring", "ring", "dog"], "combination": cubes("rrr")}


def test_the_house_rules_say_how_many_cards_begin_the_last_turns():
    game = position(player("ring ring", ["rr: ring", "r"]), cards_to_end=3)
    assert "last_turns" not in play(game, "stash", card="ring", safe=0)
    idle(game)
    assert "last_turns" in play(game, "stash", card="ring", safe=1)


def early(seat, kind):
    return {"seat": seat, "action": {"kind": kind}, "timed_out": False}


def test_a_seat_that_resigns_plays_on_but_cannot_win_and_the_last_one_left_wins():
    game = position(player(safes=["r: ring"]), player(), player(safes=["r: crown"]))
    replay_move(game, early(2, "resign"))
    assert (game.step, game.to_act, view(game, None)["players"][2]["resigned"]) == (1, 0, True)
    replay_move(agreed := game.copy(), early(1, "end_game"))
    assert outcome(agreed) == {"scores": [4, 0, 8], "winners": [0], "reason": "agreed"}
    replay_move(game, early(0, "resign"))
    assert outcome(game) == {"scores": [4, 0, 8], "winners": [1], "reason": "resigned"}
    assert [event["kind"] for event in game.news] == ["resigned", "ended"]
    assert (game.round, game.to_act) == (1, None)


def test_a_game_that_ends_in_a_theft_loses_no_card():
    game = position(player("skeleton-key", skills="r"), player(safes=["rg: ring crown"]))
    play(game, "use", card="skeleton-key", seat=1, safe=0, cubes=cubes("r_"))
    replay_move(game, early(1, "end_game"))
    assert (list(game.pile), game.players[0].hand, game.theft) == (
        ["skeleton-key"],
        ["crown"],
        None,
    )
    assert outcome(game)["scores"] == [0, 4]


def resigned_replay(*seats):
    dealt = deal(1, 3) | {"first": 2}
    game, moves = new_game(built_in("quick"), dealt), [early(seat, "resign") for seat in (0, 1)]
    for move in moves:
        replay_move(game, move)
    return record_of(game, "", "abc", dealt, [early(seat, "resign") for seat in seats])


def test_a_replay_keeps_the_house_rules_the_first_player_and_the_resignations():
    *_, game = play_back(TypeAdapter(Replay).validate_python(resigned_replay(0, 1)))
    assert (game.deck.name, game.turn, game.reason) == ("quick", 2, "resigned")
    assert game.deck.house_rules == built_in("quick").house_rules


@pytest.mark.parametrize(
    ("seats", "fault"),
    [((0, 0), "already resigned"), ((0, -1), "no seat -1"), ((0, 1, 2), "already over")],
)
def test_a_replay_with_an_impossible_resignation_is_refused(seats, fault):
    with pytest.raises(Discrepancy, match=fault):
        list(play_back(resigned_replay(*seats)))
