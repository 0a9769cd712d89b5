from tests.server.game.positions import cubes, play, player, position


def test_it_ends_the_theft_and_the_thief_keeps_what_they_took():
    game = position(player(skills="rrr"), player(safes=["rrr: crown alarm ring"]))
    play(game, "rob", seat=1, safe=0, cubes=cubes("rrr"))
    assert play(game, "draw") == ["trap_sprung", "theft_ended"]
    safe = game.players[1].safes[0]
    assert (game.players[0].hand, safe.cards, safe.level) == (["ring"], ["crown"], 2)
