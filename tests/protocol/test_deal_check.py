import pytest

from protocol.deal_check import Promised, check_deal
from protocol.shuffle import commit, fixed_secret
from server.game.deck_file import built_in
from server.game.turns import new_game
from server.game.views import events
from tests.server.game.positions import deal, random_game, under_some_rules

QUICK = built_in("quick")
OURS = "ab" * 32
DEAL = deal(0, 2) | {"randomness": [None, OURS]}
PROMISED = Promised(commit(DEAL["secret"]), (1, OURS), [False, True], None)
OPENING = new_game(QUICK, DEAL).news
CUBES = new_game(QUICK, DEAL).players[0].safes[2].combination
WRONG = [*CUBES[:2], "red" if CUBES[2] != "red" else "green"]


def verdict(told=OPENING, promised=PROMISED, **changes):
    return check_deal(DEAL | changes, QUICK.cards, QUICK.house_rules, told, promised)


def test_an_honest_deal_is_fair_and_a_seeded_one_cannot_be_checked():
    assert (verdict(), verdict(promised=PROMISED._replace(commitment=None))) == ("fair", "fixed")


@pytest.mark.parametrize("seed", range(9))
def test_a_whole_honest_game_is_fair_under_any_rules(seed):
    deck, seats = under_some_rules(seed), 2 + seed % 3
    told = [e for game, _ in random_game(seed, seats, deck) for e in events(game.news, 0)]
    promised = Promised(commit(fixed_secret(seed)), None, [False] * seats, None)
    found = check_deal(deal(seed, seats), deck.cards, deck.house_rules, told, promised)
    assert found == "fair_unshared"


def test_a_swapped_secret_a_lost_share_and_an_invented_one_are_caught():
    assert verdict(secret=fixed_secret(1)) == "wrong_secret"
    assert verdict(randomness=[None, None]) == "share_missing"
    assert verdict(randomness=["cd" * 32, OURS]) == "wrong_shares"


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("dealt", {"first": 1 - OPENING[0]["first"]}),
        ("was_dealt", {"cards": ["crown"] * 3}),
        ("turned_up", {"card": "moon"}),
    ],
)
def test_an_opening_that_the_deal_does_not_give_is_caught(kind, change):
    assert verdict([e | change if e["kind"] == kind else e for e in OPENING]) == "wrong_cards"


def test_the_first_player_may_be_named_only_beforehand():
    told = new_game(QUICK, DEAL | {"first": 1}).news
    assert verdict(told, PROMISED._replace(first=1), first=1) == "fair"
    assert verdict(told, first=1) == "wrong_cards"


@pytest.mark.parametrize(
    "clue",
    [
        {"kind": "examined", "position": 2, "colour": WRONG[2], "right": True},
        {"kind": "rob_failed", "cubes": WRONG, "right": 1},
        {"kind": "rob_failed", "cubes": CUBES},
        {"kind": "safe_opened", "combination": WRONG},
        {"kind": "you_heard", "cubes": WRONG},
    ],
)
def test_a_clue_against_a_starting_combination_is_caught_until_the_safe_has_another(clue):
    clue = clue | {"owner": 0, "safe": 2}
    assert verdict([*OPENING, clue]) == "wrong_cards"
    assert verdict([*OPENING, {"kind": "relocked", "seat": 0, "safe": 2}, clue]) == "fair"
