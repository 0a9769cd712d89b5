import pytest

from server.game.deck import Deck
from tests.server.game.positions import DECK, cubes, kinds, play, player, position


def bitten(hand, deck=DECK):
    game = position(player(hand, skills="rr"), player(safes=["rr: watch dog"]))
    game.deck = deck
    play(game, "rob", seat=1, safe=0, cubes=cubes("rr"))
    assert kinds(game) == {"draw", "stop"}
    return list(game.pile)


@pytest.mark.parametrize(
    ("hand", "lost"),
    [
        ("ring crown coin-6", ["crown"]),
        ("ring coin-6", ["coin-6"]),
        ("coin-6 painting", ["painting"]),
        ("dynamite alarm", []),
    ],
)
def test_it_takes_the_most_valuable_card_an_object_before_a_coin(hand, lost):
    assert bitten(hand) == [*lost, "dog"]


def test_between_equal_objects_it_takes_the_first_id():
    deck = Deck({**DECK.cards, "brooch": DECK.cards["ring"]})
    assert bitten("ring brooch", deck) == ["brooch", "dog"]
