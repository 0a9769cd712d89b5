from server.game.deduction import possible
from server.game.views import view
from tests.server.game.positions import cubes, player, position, random_game, under_some_rules


def seen(revealed, ruled_out=None, failed=(), heard="", skills="", hints=()):
    """Seat 0's view, when this much is known of seat 1's first safe."""
    game = position(
        player(skills=skills), player(safes=["r" * len(revealed)]), guess_hint=bool(hints)
    )
    safe = game.players[1].safes[0]
    safe.revealed, safe.failed = cubes(revealed), [cubes(guess) for guess in failed]
    safe.ruled_out = [cubes(colours) for colours in ruled_out or [""] * len(revealed)]
    safe.hints = list(hints)
    game.players[0].heard = [{"owner": 1, "safe": 0, "cubes": cubes(heard)}]
    return view(game, 0)


def left(seen):
    return ["".join(colour[0] for colour in combination) for combination in possible(seen, 1, 0)]


def test_examines_and_failed_guesses_narrow_a_combination_together():
    assert left(seen("r__", ["", "g", "ry"], ["rrg"])) == ["ryg"]


def test_a_guess_that_failed_at_a_lower_level_rules_out_that_beginning():
    assert left(seen("__", failed=["r", "g"])) == ["yr", "yg", "yy"]


def test_a_failed_skeleton_key_rules_out_every_colour_at_its_free_position():
    assert left(seen("__", failed=["_r", "g_"])) == ["rg", "ry", "yg", "yy"]


def test_a_stethoscope_says_nothing_of_cubes_added_since():
    assert left(seen("___", heard="gy")) == ["gyr", "gyg", "gyy"]


def test_a_hint_leaves_the_combinations_that_would_give_it():
    assert left(seen("___", failed=["rrg", "ryy"], hints=[2, 0])) == ["grg", "yrg"]


def test_a_hint_at_a_lower_level_is_about_the_beginning_and_a_free_position_is_never_right():
    assert left(seen("___", failed=["rg", "_gy"], hints=[1, 0])) == ["rrr", "rrg", "ryr", "ryg"]


def test_the_true_combination_is_never_ruled_out():
    for seed in (1, 3, 6):
        for game, _ in random_game(seed, 2, under_some_rules(seed)):
            sight = view(game, 0)
            for index, safe in enumerate(game.players[1].safes):
                left = possible(sight, 1, index)
                assert tuple(safe.combination) in left
                assert len(left) < 3**safe.level or not safe.failed
