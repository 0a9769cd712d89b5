import pytest

from server.game.views import view
from tests.server.game.positions import (
    allowed,
    cubes,
    idle,
    kinds,
    options,
    play,
    player,
    position,
)


def test_a_taken_card_goes_to_the_hand_and_is_replaced():
    game = position(loot="ring dog crown", pile="gas")
    assert not allowed(game, "take", card="gas")
    play(game, "take", card="dog")
    assert (game.players[0].hand, game.loot) == (["dog"], ["ring", "crown", "gas"])


def test_an_upgrade_costs_the_new_level_and_adds_a_cube_at_the_end():
    game = position(player("coin-1 coin-1 coin-1", ["g"]))
    assert not allowed(game, "upgrade", safe=0, colour="red", pay=["coin-1"])
    play(game, "upgrade", safe=0, colour="red", pay=["coin-1", "coin-1"])
    assert game.players[0].safes[0].combination == cubes("gr")
    assert (game.players[0].hand, game.fence) == (["coin-1"], ["coin-1", "coin-1"])


def test_training_costs_the_new_level():
    game = position(player("coin-2 coin-3", skills="yy"))
    assert not allowed(game, "train", colour="yellow", pay=["coin-2"])
    play(game, "train", colour="yellow", pay=["coin-3"])
    assert game.players[0].abilities == {"red": 0, "green": 0, "yellow": 3}


def test_no_safe_or_ability_goes_above_level_3():
    game = position(player("coin-6", ["rrr"], "ggg"))
    assert options(game, "upgrade", "safe") == [1, 2]
    assert options(game, "train", "colour") == ["red", "yellow"]


def test_a_payment_covers_the_cost_with_no_card_to_spare_and_the_cheapest_comes_first():
    game = position(player("coin-1 coin-1 coin-2 coin-3 coin-6", ["r", "r", "r"]))
    ways = options(game, "upgrade", "pay")
    assert sorted(ways[:2]) == [["coin-1", "coin-1"], ["coin-2"]]
    assert ways[2:] == [["coin-3"], ["coin-6"]]


def test_coins_may_be_named_in_any_order_and_bring_no_change():
    game = position(player("coin-1 coin-2 coin-2", ["rr"]), fence="coin-1")
    assert allowed(game, "upgrade", safe=0, colour="red", pay=["coin-2", "coin-1"])
    play(game, "upgrade", safe=0, colour="red", pay=["coin-2", "coin-2"])
    assert game.players[0].hand == ["coin-1"]


def test_objects_pay_for_nothing():
    assert kinds(position(player("crown"))) == {"take"}


def test_an_object_of_5_against_two_coins_of_3_brings_one():
    game = position(player("necklace"), fence="coin-3 coin-3", pile="ring")
    assert options(game, "sell", "coins") == [["coin-3"]]
    play(game, "sell", card="necklace", coins=["coin-3"])
    assert (game.players[0].hand, game.fence) == (["coin-3"], ["coin-3"])
    assert list(game.pile) == ["ring", "necklace"]


@pytest.mark.parametrize("fence", ["coin-6", ""])
def test_an_object_of_5_is_not_sold_against_a_lone_6_or_an_empty_fence(fence):
    assert "sell" not in kinds(position(player("necklace"), fence=fence))


def test_a_poor_fence_gives_all_that_it_has():
    game = position(player("crown"), fence="coin-1 coin-2")
    assert options(game, "sell", "coins") == [["coin-1", "coin-2"]]


def test_the_seller_picks_among_the_sets_that_make_the_best_sum():
    game = position(player("ring"), fence="coin-1 coin-2 coin-2 coin-3")
    assert sorted(options(game, "sell", "coins")) == [["coin-1", "coin-3"], ["coin-2", "coin-2"]]


def test_only_objects_are_sold():
    assert "sell" not in kinds(position(player("coin-3 dog dynamite"), fence="coin-1"))


def test_any_card_is_stashed_on_top_of_a_safe_with_room():
    game = position(player("coin-1 dog dynamite ring", ["r: ring", "rr: crown", ""]))
    assert options(game, "stash", "safe") == [1]
    assert options(game, "stash", "card") == ["coin-1", "dog", "dynamite", "ring"]
    play(game, "stash", card="dog", safe=1)
    assert game.players[0].safes[1].cards == ["crown", "dog"]


def test_the_right_colour_reveals_a_cube_which_cannot_be_examined_again():
    game = position(player(skills="g"), player(safes=["rg"]))
    play(game, "examine", seat=1, safe=0, position=1, colour="green")
    idle(game)
    assert game.players[1].safes[0].revealed == cubes("_g")
    assert options(game, "examine", "position") == [0]
    assert game.players[0].abilities["green"] == 1


def test_the_wrong_colour_is_ruled_out():
    game = position(player(skills="g"), player(safes=["rg"]))
    play(game, "examine", seat=1, safe=0, position=0, colour="green")
    safe = game.players[1].safes[0]
    assert (safe.revealed, safe.ruled_out) == (cubes("__"), [("green",), ()])


def test_examining_needs_a_cube_of_that_colour_and_a_rivals_safe():
    game = position(player(safes=["r"], skills="g"), player(safes=["r"]))
    assert (options(game, "examine", "colour"), options(game, "examine", "seat")) == (
        ["green"],
        [1],
    )


def test_robbing_with_red_red_needs_red_at_level_2():
    victim = player(safes=["rr: ring"])
    assert options(position(player(skills="rg"), victim), "rob", "cubes") == [
        cubes("rg"),
        cubes("gr"),
    ]
    assert options(position(player(skills="rr"), victim), "rob", "cubes") == [cubes("rr")]


def test_an_empty_safe_cannot_be_robbed():
    assert "rob" not in kinds(position(player(skills="r"), player(safes=["r"])))


def test_a_failed_rob_ends_the_turn_and_tells_nothing_of_the_cubes():
    game = position(player(skills="rg"), player(safes=["ry: ring"]))
    assert play(game, "rob", seat=1, safe=0, cubes=cubes("rg")) == ["rob_failed"]
    safe = game.players[1].safes[0]
    assert (safe.revealed, safe.ruled_out, safe.cards) == (cubes("__"), [(), ()], ["ring"])
    assert (game.to_act, game.players[0].abilities["red"]) == (1, 1)


def test_passing_is_allowed_only_when_nothing_else_is():
    assert "pass" not in kinds(position())
    game = position(loot="")
    assert kinds(game) == {"pass"}
    assert play(game, "pass") == ["passed"]


@pytest.mark.parametrize(("guess", "right"), [("gyr", 0), ("ryg", 1), ("rgg", 2), ("_gg", 1)])
def test_with_hints_a_failed_guess_tells_how_many_cubes_were_in_their_place(guess, right):
    thief = player("skeleton-key skeleton-key", skills="rrggyy")
    game = position(thief, player(safes=["rgy: ring"]), guess_hint=True)
    how = {"kind": "use", "card": "skeleton-key"} if "_" in guess else {"kind": "rob"}
    for _ in range(2):
        play(game, **how, seat=1, safe=0, cubes=cubes(guess))
        assert [event["right"] for event in game.news if "cubes" in event] == [right]
        idle(game)
    safe = view(game, None)["players"][1]["safes"][0]
    assert (safe["failed"], safe["hints"]) == ([cubes(guess)], [right])
