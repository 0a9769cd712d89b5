import pytest

from server.bots.normal import choose_honestly, choose_normally
from server.game.deck_file import built_in
from server.game.rules import apply
from tests.server.bots.sights import choice, finished
from tests.server.game.positions import cubes, play, player, position

DEEP = "watch " * 20
RICH = "rgy: crown crown crown"


def normal(game, seed=0):
    return choice(choose_normally, game, seed)


def alone(game, seed=0):
    """Seat 0 plays on, while the others stand still."""
    for _ in range(15):
        game.turn = 0
        apply(game, action := normal(game, seed))
        yield action


@pytest.mark.parametrize("seed", range(5))
def test_it_deduces_a_combination_and_never_repeats_a_try(seed):
    game = position(player(skills="rrrgggyyy"), player(safes=[RICH]), loot="")
    tries = []
    for action in alone(game, seed):
        assert action not in tries
        tries.append(action)
        if game.theft:
            break
    assert game.theft
    assert len(tries) <= 7


@pytest.mark.parametrize("seed", range(5))
def test_with_hints_it_opens_a_safe_by_guesses_alone(seed):
    game = position(player(skills="rrggyy"), player(safes=[RICH]), loot="", guess_hint=True)
    tries = []
    for action in alone(game, seed):
        tries.append(action["kind"])
        if game.theft:
            break
    assert tries == ["rob"] * len(tries)
    assert len(tries) <= 6


def test_it_builds_no_more_than_the_house_rules_ask():
    def first_move(cards_to_end):
        game = position(
            player("coin-1", ["rr: ring", "r"]), loot="dog dog", cards_to_end=cards_to_end
        )
        return normal(game)["kind"]

    assert first_move(9) == "upgrade" != first_move(3)


def test_it_trains_the_ability_that_a_known_combination_needs():
    game = position(player("coin-1", skills="rg"), player(safes=[RICH]))
    game.players[1].safes[0].revealed = cubes("rgy")
    assert normal(game) == {"kind": "train", "colour": "yellow", "pay": ["coin-1"]}


def test_it_listens_with_a_stethoscope_and_robs_with_what_it_heard():
    game = position(player("stethoscope", skills="rgy"), player(safes=[RICH]), loot="", pile=DEEP)
    game.loot = ["dog"] * 3
    moves = alone(game)
    assert next(moves) == {"kind": "use", "card": "stethoscope", "seat": 1, "safe": 0}
    assert next(moves) == {"kind": "rob", "seat": 1, "safe": 0, "cubes": cubes("rgy")}


def test_it_uses_a_skeleton_key_for_the_cube_that_it_lacks():
    game = position(player("skeleton-key", skills="rg"), player(safes=[RICH]), pile=DEEP)
    game.players[1].safes[0].revealed = cubes("rg_")
    assert normal(game)["cubes"] == cubes("rg_")


def test_it_dynamites_the_rival_who_is_about_to_finish():
    leader = player("ring", [RICH, "rrr: ring ring ring", "rrr: ring ring"])
    game = position(player("dynamite"), player(safes=["r: watch"]), leader)
    action = normal(game)
    assert (action["kind"], action["seat"]) == ("use", 2)


def test_it_picks_the_pocket_of_the_rival_with_the_fullest_hand():
    game = position(player("pickpocket"), player("ring"), player("ring " * 5))
    assert normal(game) == {"kind": "use", "card": "pickpocket", "seat": 2, "safe": 0}


def test_it_spends_a_locksmith_where_that_saves_most_and_keeps_it_where_it_saves_nothing():
    assert normal(position(player("locksmith", ["rr", "", "r"])))["safe"] == 1
    assert normal(position(player("locksmith", ["rrr"] * 3)))["kind"] == "take"


def test_it_changes_a_lock_that_a_rival_has_worked_out():
    game = position(player("locksmith", [RICH, "rr", "rr"]), player(skills="rgy"))
    game.players[0].safes[0].revealed = cubes("rgy")
    action = normal(game)
    assert (action["kind"], action["safe"]) == ("use", 0)


def test_it_lays_a_cage_at_the_bottom_of_a_tall_safe():
    game = position(player("cage ring", ["rrr: ring", "r", "rrr"]))
    assert normal(game) == {"kind": "stash", "card": "cage", "safe": 2}


def test_it_baits_a_safe_that_is_about_to_be_opened_with_a_trap_and_not_with_treasure():
    game = position(player("dog crown", ["r"]), player(skills="rgy"), loot="gas alarm alarm")
    game.players[0].safes[0].revealed = cubes("r")
    assert normal(game) == {"kind": "stash", "card": "dog", "safe": 0}


@pytest.mark.parametrize(("cages_seen", "kind"), [(0, "stop"), (4, "draw")])
def test_with_two_cards_in_the_bag_it_stops_unless_the_cages_are_accounted_for(cages_seen, kind):
    game = position(
        player("cage " * cages_seen, skills="rgy"), player(safes=["rgy: ring ring ring"])
    )
    game.deck = built_in("standard")
    play(game, "rob", seat=1, safe=0, cubes=cubes("rgy"))
    assert normal(game) == {"kind": "draw"}
    play(game, "draw")
    assert normal(game) == {"kind": kind}


@pytest.mark.parametrize(("card", "ends"), [("painting", True), ("coin-1", False)])
def test_it_fills_its_last_place_only_if_that_should_win(card, ends):
    almost = [f"rrr: {card} {card} {card}", f"rrr: {card} necklace ring", "rrr: ring ring"]
    game = position(player("ring", almost), player("ring", ["rrr: ring ring ring"] * 2))
    assert (normal(game)["kind"] == "stash") == ends


@pytest.mark.parametrize("resigned", [False, True])
def test_it_need_not_beat_someone_who_has_resigned(resigned):
    almost = ["rrr: coin-1 coin-1 coin-1", "rrr: coin-1 necklace ring", "rrr: ring ring"]
    rich = player("ring", ["rrr: ring ring ring"] * 2)
    rich.resigned = resigned
    game = position(player("ring", almost), rich, player())
    assert (normal(game)["kind"] == "stash") == resigned


def test_in_its_last_turn_it_stashes_its_best_card():
    game = position(player("ring crown coin-1", ["r"]), loot="crown crown dynamite")
    game.last_turns = 1
    assert normal(game) == {"kind": "stash", "card": "crown", "safe": 0}


def test_the_honest_bot_never_tries_a_safe_where_normal_does():
    def attempts(bot):
        return sum(
            event["kind"] in ("picked", "examined", "rob_failed", "safe_opened")
            for seed in range(3)
            for event in finished(built_in("standard"), [bot, bot], seed)[1]
        )

    assert attempts(choose_honestly) == 0 < attempts(choose_normally)
