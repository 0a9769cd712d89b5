import pytest

from server.game.deck import Deck
from server.game.offers import offers
from server.game.views import events
from tests.server.game.positions import EVERY_CARD, options, play, player, position


def picked(hand, deck=EVERY_CARD):
    game = position(player("pickpocket"), player(hand, ["r: crown"]))
    game.deck = deck
    assert play(game, "use", card="pickpocket", seat=1, safe=0) == ["used", "picked"]
    assert list(game.pile) == ["pickpocket"]
    return game


@pytest.mark.parametrize(
    ("hand", "card", "left"),
    [
        ("ring painting painting", "painting", "painting ring"),
        ("coin-6 watch", "watch", "coin-6"),
        ("coin-6 toolkit", None, "coin-6 toolkit"),
    ],
)
def test_it_takes_the_most_valuable_object_in_the_hand_and_all_see_which(hand, card, left):
    game = picked(hand)
    assert events(game.news, None)[1]["card"] == card
    assert [one.hand for one in game.players] == [[card] if card else [], left.split()]


def test_between_equal_objects_it_takes_the_first_id():
    deck = Deck({**EVERY_CARD.cards, "brooch": EVERY_CARD.cards["ring"]})
    assert picked("ring brooch", deck).players[0].hand == ["brooch"]


def test_it_needs_a_rival_with_a_card_and_its_offer_does_not_tell_which():
    def table(hand):
        return position(player("pickpocket"), player(), player(hand))

    assert options(table("coin-1"), "use", "seat") == [2]
    assert offers(table("coin-1")) == offers(table("crown"))


def test_it_does_not_break_the_quiet():
    assert picked("ring").quiet_since == 0
