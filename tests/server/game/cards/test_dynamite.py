from tests.server.game.positions import kinds, play, player, position


def test_it_needs_no_cubes_reveals_none_and_ends_after_the_top_card():
    game = position(player("dynamite"), player(safes=["rgy: ring crown"]))
    assert play(game, "use", card="dynamite", seat=1, safe=0) == ["used", "stole", "theft_ended"]
    assert (game.players[0].hand, game.players[1].safes[0].level) == (["crown"], 2)
    assert (game.phase, list(game.pile)) == ("rekey", ["dynamite"])


def test_it_needs_a_safe_that_holds_a_card():
    assert "use" not in kinds(position(player("dynamite"), player(safes=["r"])))


def test_the_dogs_victim_goes_under_the_deck_then_the_dog_then_the_dynamite():
    game = position(player("dynamite ring"), player(safes=["r: dog"]))
    play(game, "use", card="dynamite", seat=1, safe=0)
    assert list(game.pile) == ["ring", "dog", "dynamite"]
