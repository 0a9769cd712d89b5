from tests.server.game.positions import cubes, idle, play, player, position


def gassed():
    """Seat 0 has sprung two gas Traps in one theft, and it is seat 1's turn."""
    game = position(player(safes=["gg: ring"], skills="rr"), player("", ["rr: gas gas"], "gg"))
    play(game, "rob", seat=1, safe=0, cubes=cubes("rr"))
    play(game, "draw")
    play(game, "rekey", cubes=cubes("rr"))
    return game


def test_the_thief_loses_one_turn_however_much_gas_and_it_is_no_step():
    game = gassed()
    step = game.step
    assert "turn_lost" in play(game, "take", card="watch")
    assert (game.to_act, game.step, game.round) == (1, step + 1, 2)
    idle(game)
    assert game.to_act == 0


def test_a_gassed_player_still_rekeys():
    game = gassed()
    play(game, "rob", seat=0, safe=0, cubes=cubes("gg"))
    assert game.to_act == 0
    assert "turn_lost" in play(game, "rekey", cubes=cubes("y"))
