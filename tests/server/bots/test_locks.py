from random import Random

from server.bots.locks import approach, chance, danger, new_combination, risk
from server.game.views import view
from tests.server.game.positions import cubes, play, player, position
from tests.server.game.test_deduction import seen


def test_it_examines_a_hidden_position_with_a_cube_that_it_has():
    assert approach(seen("r__", skills="g"), 0, 1, 0).probes == [(1, "green"), (2, "green")]


def test_for_a_known_combination_only_the_ability_that_is_lacking_helps():
    way = approach(seen("ryy", skills="rgy"), 0, 1, 0)
    assert (way.guesses, way.probes, way.turns) == ([], [], 2)
    assert way.gains == {"red": 0, "green": 0, "yellow": 1}


def test_a_skeleton_key_is_sure_if_it_frees_the_position_that_is_unknown():
    assert [chance(seen("r_g"), 1, 0, cubes(key)) for key in ("r_g", "_rg")] == [1, 1 / 3]


def test_with_hints_it_makes_the_guess_that_tells_most_and_does_not_examine():
    way = approach(seen("___", failed=["rrr", "rgg"], hints=[1, 1], skills="rrggyy"), 0, 1, 0)
    # Of ryy, grg, yrg, ggr and ygr, the first would get the same hint from all the others.
    assert (way.suspects, len(way.guesses), way.probes) == (5, 4, [])
    assert ("red", "yellow", "yellow") not in way.guesses


def test_a_safe_that_a_rival_has_heard_is_in_danger_only_if_they_have_the_cubes():
    def listened_to(combination):
        game = position(player("stethoscope", skills="rrggyy"), player(safes=[combination]))
        assert risk(view(game, 1), 1, 0) < 0.2
        play(game, "use", card="stethoscope", seat=1, safe=0)
        return risk(view(game, 1), 1, 0), danger(view(game, 1), 1, 0)

    assert (listened_to("rgy"), listened_to("rrr")) == ((1, 1), (0.5, 0))


def test_a_new_combination_is_often_but_not_always_beyond_the_rivals_cubes():
    sight = view(position(player(), player(skills="rrggyy")), 0)
    colours = [len(set(new_combination(sight, 0, 3, Random(seed)))) for seed in range(100)]
    assert 40 < colours.count(1) < 75
