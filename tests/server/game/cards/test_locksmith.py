import pytest

from server.game.views import events, view
from tests.server.game.positions import cubes, play, player, position


def relocked(safe, combination="gyg"):
    game = position(player("locksmith", ["r", safe]))
    play(game, "use", card="locksmith", seat=0, safe=1, cubes=cubes(combination))
    return game


@pytest.mark.parametrize("safe", ["", "r: ring", "rrr: cage ring"])
def test_a_safe_of_any_level_goes_to_3_with_a_new_combination_and_keeps_its_cards(safe):
    game = relocked(safe)
    cards = safe.partition(":")[2].split()
    assert view(game, 0)["you"]["safes"][1] == {"cards": cards, "combination": cubes("gyg")}
    assert list(game.pile) == ["locksmith"]


def test_only_its_user_learns_the_combination():
    one, other = relocked("rr", "gyg"), relocked("rr", "rrr")
    assert events(one.news, 0)[1]["cubes"] == cubes("gyg")
    for seat in (1, None):
        assert [event["kind"] for event in events(one.news, seat)] == ["used", "relocked"]
        assert events(one.news, seat) == events(other.news, seat)
        assert view(one, seat) == view(other, seat)


def test_it_wipes_all_that_was_learned_of_that_safe_and_of_no_other():
    game = position(player("locksmith", ["rg: ring", "y"]), player())
    safe = game.players[0].safes[0]
    safe.revealed, safe.ruled_out, safe.failed = cubes("r_"), [(), ("yellow",)], [("red", "red")]
    other = {"owner": 0, "safe": 1, "cubes": cubes("y")}
    game.players[1].heard = [{"owner": 0, "safe": 0, "cubes": cubes("rg")}, other]
    play(game, "use", card="locksmith", seat=0, safe=0, cubes=cubes("rgy"))
    assert (safe.revealed, safe.ruled_out, safe.failed) == (cubes("___"), [(), (), ()], [])
    assert view(game, 1)["you"]["heard"] == [other]


def test_it_breaks_the_quiet_only_if_it_raises_a_level():
    assert (relocked("rr").quiet_since, relocked("rrr").quiet_since) == (1, 0)
