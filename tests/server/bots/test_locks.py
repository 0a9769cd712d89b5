from server.bots.locks import approach, chance, possible, spelled
from server.game.views import view
from tests.server.game.positions import cubes, player, position


def seen(revealed, ruled_out=None, failed=(), heard="", skills=""):
    """Seat 0's view, when this much is known of seat 1's first safe."""
    game = position(player(skills=skills), player(safes=["r" * len(revealed)]))
    safe = game.players[1].safes[0]
    safe.revealed, safe.failed = cubes(revealed), [cubes(guess) for guess in failed]
    safe.ruled_out = [cubes(colours) for colours in ruled_out or [""] * len(revealed)]
    game.players[0].heard = [{"owner": 1, "safe": 0, "cubes": cubes(heard)}]
    return view(game, 0)


def left(seen):
    combinations = spelled(seen["players"][1]["safes"][0]["level"], possible(seen, 1, 0))
    return ["".join(colour[0] for colour in combination) for combination in combinations]


def test_examines_and_failed_guesses_narrow_a_combination_together():
    assert left(seen("r__", ["", "g", "ry"], ["rrg"])) == ["ryg"]


def test_a_guess_that_failed_at_a_lower_level_rules_out_that_beginning():
    assert left(seen("__", failed=["r", "g"])) == ["yr", "yg", "yy"]


def test_a_failed_skeleton_key_rules_out_every_colour_at_its_free_position():
    assert left(seen("__", failed=["_r", "g_"])) == ["rg", "ry", "yg", "yy"]


def test_a_stethoscope_says_nothing_of_cubes_added_since():
    assert left(seen("___", heard="gy")) == ["gyr", "gyg", "gyy"]


def test_it_examines_a_hidden_position_with_a_cube_that_it_has():
    assert approach(seen("r__", skills="g"), 0, 1, 0).probes == [(1, "green"), (2, "green")]


def test_for_a_known_combination_only_the_ability_that_is_lacking_helps():
    way = approach(seen("ryy", skills="rgy"), 0, 1, 0)
    assert (way.guesses, way.probes, way.turns) == ([], [], 2)
    assert way.gains == {"red": 0, "green": 0, "yellow": 1}


def test_a_skeleton_key_is_sure_if_it_frees_the_position_that_is_unknown():
    assert [chance(seen("r_g"), 1, 0, cubes(key)) for key in ("r_g", "_rg")] == [1, 1 / 3]
