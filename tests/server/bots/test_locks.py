from server.bots.locks import approach, best_keys, matching, spelled, suspects
from tests.server.game.positions import cubes


def safe(revealed, ruled_out=None, failed=()):
    return {
        "level": len(revealed),
        "cards": 1,
        "revealed": cubes(revealed),
        "ruled_out": [cubes(colours) for colours in ruled_out or [""] * len(revealed)],
        "failed": [cubes(guess) for guess in failed],
    }


def left(safe, heard=""):
    combinations = spelled(safe["level"], suspects(safe, cubes(heard)))
    return ["".join(colour[0] for colour in combination) for combination in combinations]


def test_examines_and_failed_guesses_narrow_a_combination_together():
    assert left(safe("r__", ["", "g", "ry"], ["rrg"])) == ["ryg"]


def test_a_guess_that_failed_at_a_lower_level_rules_out_that_beginning():
    assert left(safe("__", failed=["r", "g"])) == ["yr", "yg", "yy"]


def test_a_failed_skeleton_key_rules_out_every_colour_at_its_free_position():
    assert left(safe("__", failed=["_r", "g_"])) == ["rg", "ry", "yg", "yy"]


def test_a_stethoscope_says_nothing_of_cubes_added_since():
    assert left(safe("___"), heard="gy") == ["gyr", "gyg", "gyy"]


def test_with_many_possibilities_it_examines_a_hidden_position_with_a_cube_that_it_has():
    way = approach(3, suspects(safe("r__")), (0, 1, 0))
    assert way.probes == [(1, "green"), (2, "green")]


def test_for_a_known_combination_it_names_the_ability_that_is_lacking():
    way = approach(3, matching(3, tuple(cubes("ryy"))), (1, 1, 1))
    assert (way.guesses, way.probes, way.lacking, way.training) == ([], [], "yellow", 1)


def test_a_skeleton_key_frees_the_position_that_is_unknown():
    assert best_keys(3, suspects(safe("r_g")), (1, 1, 1)) == (1, [cubes("r_g")])
