from server.game.views import events
from tests.server.game.positions import kinds, play, player, position


def test_each_ability_below_3_gains_a_level_which_breaks_the_quiet():
    game = position(player("toolkit", skills="rrrg"))
    assert play(game, "use", card="toolkit", seat=0, safe=0) == ["used", "equipped"]
    raised = {"red": 3, "green": 2, "yellow": 1}
    assert game.players[0].abilities == events(game.news, None)[1]["abilities"] == raised
    assert (list(game.pile), game.quiet_since) == (["toolkit"], 1)


def test_it_cannot_be_used_once_every_ability_is_at_3():
    assert "use" in kinds(position(player("toolkit", skills="rrrgggyy")))
    assert "use" not in kinds(position(player("toolkit", skills="rrrgggyyy")))
