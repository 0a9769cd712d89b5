from tests.server.game.positions import cubes, kinds, options, play, player, position


def test_one_position_needs_no_cube():
    game = position(player("skeleton-key", skills="g"), player(safes=["rg: ring", "y: ring", "y"]))
    assert options(game, "use", "cubes") == [cubes("_"), cubes("_g"), cubes("g_")]


def test_the_other_positions_still_need_cubes():
    assert "use" not in kinds(position(player("skeleton-key"), player(safes=["rg: ring"])))


def test_a_key_that_works_reveals_the_whole_combination_and_goes_under_the_deck_last():
    game = position(player("skeleton-key", skills="g"), player(safes=["rg: alarm ring"]))
    play(game, "use", card="skeleton-key", seat=1, safe=0, cubes=cubes("_g"))
    assert (game.players[1].safes[0].revealed, list(game.pile)) == (cubes("rg"), [])
    play(game, "draw")
    assert (list(game.pile), game.phase) == (["alarm", "skeleton-key"], "rekey")


def test_it_is_spent_even_if_the_theft_fails():
    game = position(player("skeleton-key", skills="g"), player(safes=["rg: ring"]))
    told = play(game, "use", card="skeleton-key", seat=1, safe=0, cubes=cubes("g_"))
    assert (told, game.players[0].hand) == (["used", "rob_failed"], [])
    assert list(game.pile) == ["skeleton-key"]
