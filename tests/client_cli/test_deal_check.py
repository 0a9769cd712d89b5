from client_cli.table.deal_check import check_deal
from protocol.shuffle import commit
from server.game.turns import new_game
from tests.client_cli.positions import CARDS, DECK, deal, record

OURS = "ab" * 32


def verdict(claimed, dealt_from=None, commitment=None):
    news = new_game(DECK, dealt_from or claimed).news
    seen = commitment or claimed["commitment"]
    return check_deal(claimed, CARDS, news, seen, (1, OURS), [False, True])


def test_an_honest_deal_is_fair():
    assert verdict(deal(2) | {"randomness": [None, OURS]}) == "fair"


def test_a_game_that_goes_round_the_deck_is_still_fair():
    replay, events = record(seats=3)
    assert sum(event["kind"] == "turned_up" for event in events) > 52
    commitment = replay["deal"]["commitment"]
    assert (
        check_deal(replay["deal"], CARDS, events, commitment, None, [False] * 3) == "fair_unshared"
    )


def test_a_secret_swapped_after_the_commitment_is_caught():
    swapped = deal(2, seed=1) | {"randomness": [None, OURS]}
    assert verdict(swapped, commitment=commit(deal(2)["secret"])) == "wrong_secret"


def test_randomness_that_was_left_out_is_caught():
    assert verdict(deal(2)) == "share_missing"


def test_a_share_invented_for_a_seat_that_gave_none_is_caught():
    assert verdict(deal(2) | {"randomness": ["cd" * 32, OURS]}) == "wrong_shares"


def test_cards_that_came_from_another_shuffle_are_caught():
    claimed = deal(2) | {"randomness": [None, OURS]}
    assert {verdict(claimed, deal(2, seed)) for seed in range(6)} == {"wrong_cards"}
