import pytest

from protocol.house_rules import DRAFT
from protocol.shuffle import shuffle
from server.game.deck import Deck
from server.game.turns import new_game
from tests.server.game.positions import DECK, deal, idle, play, player, position


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_players_start_with_three_coins_of_1_and_nothing_else(seats):
    game = new_game(DECK, deal(1, seats))
    assert game.players == [player("coin-1 coin-1 coin-1")] * seats
    assert [*game.pile, *game.fence].count("coin-1") == 12 - 3 * seats


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_loot_has_one_card_more_than_there_are_players_and_no_coin(seats):
    games = [new_game(DECK, deal(seed, seats)) for seed in range(20)]
    assert {len(game.loot) for game in games} == {seats + 1}
    assert not any(DECK.coins.intersection(game.loot) for game in games)
    assert any(game.fence for game in games)


def test_the_first_player_is_drawn_by_lot():
    assert {new_game(DECK, deal(seed, 4)).turn for seed in range(40)} == {0, 1, 2, 3}


def test_the_deal_may_name_the_first_player_and_then_changes_nothing_else():
    games = [new_game(DECK, deal(1, 3) | {"first": seat}) for seat in range(3)]
    assert [game.turn for game in games] == [0, 1, 2]
    assert all(game.pile == new_game(DECK, deal(1, 3)).pile for game in games)


def test_house_rules_give_safes_abilities_and_the_top_cards_seat_by_seat():
    rules = DRAFT | {"safe_levels": [3, 0, 1], "abilities": 2, "extra_cards": 2}
    game, (pile, _) = new_game(Deck(DECK.cards, rules), deal(1, 3)), shuffle(deal(1, 3), DECK.cards)
    for seat, one in enumerate(game.players):
        cards = pile[2 * seat : 2 * seat + 2]
        assert game.news[1 + seat] == {"kind": "was_dealt", "step": 0, "seat": seat, "cards": cards}
        assert one.hand == sorted(["coin-1"] * 3 + cards)
        assert [safe.level for safe in one.safes] == [3, 0, 1]
        assert one.abilities == {"red": 2, "green": 2, "yellow": 2}
    assert game.news[4]["card"] == pile[6]


def test_play_goes_round_in_seat_order():
    game, turns = position(player(), player(), player()), []
    for _ in range(4):
        turns.append((game.round, game.turn))
        idle(game)
    assert turns == [(1, 0), (1, 1), (1, 2), (2, 0)]


def test_coins_turned_up_go_to_the_fence_and_another_card_is_turned_up():
    game = position(pile="coin-3 coin-1 ring crown")
    play(game, "take", card="watch")
    assert (game.fence, game.loot[-1], list(game.pile)) == (["coin-1", "coin-3"], "ring", ["crown"])


def test_the_loot_is_refilled_after_any_action_as_far_as_the_deck_allows():
    game = position(player("ring"), loot="", fence="coin-1")
    play(game, "sell", card="ring", coins=["coin-1"])
    assert (game.loot, list(game.pile)) == (["ring"], [])
