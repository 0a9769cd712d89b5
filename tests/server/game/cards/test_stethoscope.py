from server.game.views import events, view
from tests.server.game.positions import cubes, options, play, player, position


def listened():
    game = position(player("stethoscope"), player("coin-3", ["gy"]), player())
    assert options(game, "use", "safe") == [0]  # an empty safe will do; one of level 0 will not
    play(game, "use", card="stethoscope", seat=1, safe=0)
    return game


def test_only_its_user_sees_the_combination():
    game = listened()
    assert events(game.news, 0)[1]["cubes"] == cubes("gy")
    assert [event["kind"] for event in events(game.news, 2)] == ["used"]
    assert view(game, 2)["you"]["heard"] == []
    assert view(game, 2)["players"][1]["safes"][0]["revealed"] == cubes("__")
    assert list(game.pile) == ["stethoscope"]


def test_it_does_not_show_a_cube_added_later():
    game = listened()
    play(game, "upgrade", safe=0, colour="red", pay=["coin-3"])
    assert view(game, 0)["you"]["heard"] == [{"owner": 1, "safe": 0, "cubes": cubes("gy")}]
