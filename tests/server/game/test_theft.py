from server.game.views import view
from tests.server.game.positions import cubes, idle, kinds, options, play, player, position


def opened(safe):
    """Seat 0 has just opened a safe of seat 2's."""
    game = position(player(skills="rrrgggyyy"), player(), player(safes=[safe]))
    play(game, "rob", seat=2, safe=0, cubes=cubes(safe.partition(":")[0]))
    return game


def test_the_thief_takes_the_top_card_and_may_then_draw_or_stop():
    game = opened("rgy: watch ring crown")
    assert (game.players[0].hand, kinds(game), game.to_act) == (["crown"], {"draw", "stop"}, 0)
    assert view(game, None)["players"][2]["safes"][0]["revealed"] == cubes("rgy")


def test_the_safe_loses_a_level_for_each_card_taken():
    game = opened("rgy: watch ring crown")
    play(game, "draw")
    play(game, "stop")
    safe = game.players[2].safes[0]
    assert (game.players[0].hand, safe.level, safe.cards) == (["crown", "ring"], 1, ["watch"])


def test_the_theft_ends_by_itself_with_the_last_card():
    assert opened("rg: ring").phase == "rekey"


def test_a_sprung_trap_goes_under_the_deck_and_costs_no_level():
    game = opened("r: dog")
    assert (list(game.pile), game.players[0].hand) == (["dog"], [])
    assert (game.players[2].safes[0].level, game.phase) == (1, "rekey")


def test_the_owner_rekeys_out_of_turn_and_play_goes_on_after_the_thief():
    game = opened("rgy: ring")
    assert (game.to_act, game.turn, len(options(game, "rekey", "cubes"))) == (2, 0, 9)
    play(game, "rekey", cubes=cubes("yy"))
    assert (game.players[2].safes[0].combination, game.to_act) == (cubes("yy"), 1)


def test_nobody_learns_whether_a_rekey_changed_anything():
    same, changed = opened("rgy: ring"), opened("rgy: ring")
    play(same, "rekey", cubes=cubes("rg"))
    play(changed, "rekey", cubes=cubes("yy"))
    assert view(same, 0) == view(changed, 0)


def test_a_safe_left_at_level_0_is_not_rekeyed():
    game = opened("r: ring")
    assert (game.phase, game.to_act, game.players[2].safes[0].level) == ("turn", 1, 0)


def test_a_theft_wipes_all_that_was_learned_of_that_safe_and_no_other():
    game = position(
        player("stethoscope stethoscope", skills="rgy"), player(safes=["rg: ring", "y"])
    )
    for kind, fields in [
        ("use", {"card": "stethoscope", "safe": 0}),
        ("use", {"card": "stethoscope", "safe": 1}),
        ("examine", {"safe": 0, "position": 0, "colour": "yellow"}),
        ("rob", {"safe": 0, "cubes": cubes("gr")}),
    ]:
        play(game, kind, seat=1, **fields)
        idle(game)
    play(game, "rob", seat=1, safe=0, cubes=cubes("rg"))
    seen = view(game, 0)
    nothing = {"level": 1, "cards": 0, "revealed": [None], "ruled_out": [[]], "failed": []}
    assert seen["players"][1]["safes"][0] == nothing | {"hints": [], "heard_by": []}
    assert seen["players"][1]["safes"][1]["heard_by"] == [0]
    assert seen["you"]["heard"] == [{"owner": 1, "safe": 1, "cubes": ["yellow"]}]


def test_drawing_on_in_a_copy_leaves_the_theft_as_it_was():
    game = position(player(skills="rr"), player(safes=["rr: ring crown"]))
    play(game, "rob", seat=1, safe=0, cubes=cubes("rr"))
    play(game.copy(), "draw")
    assert game.theft.taken == ["crown"]
