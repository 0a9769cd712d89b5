from server.game.views import events
from tests.server.game.positions import cubes, kinds, play, player, position


def robbed(cards, draws, hand=""):
    game = position(player(hand, skills="rrr"), player(safes=[f"rrr: {cards}"]))
    play(game, "rob", seat=1, safe=0, cubes=cubes("rrr"))
    for _ in range(draws):
        play(game, "draw")
    return game, {event["kind"]: event for event in events(game.news, None)}


def test_the_cards_taken_go_back_in_their_old_order_and_cost_no_level():
    game, told = robbed("cage ring crown", draws=2, hand="ring")
    assert list(told) == ["trap_sprung", "caged", "theft_ended"]
    assert told["caged"]["cards"] == game.players[1].safes[0].cards == ["ring", "crown"]
    assert (told["theft_ended"]["taken"], told["theft_ended"]["level"]) == (0, 3)
    assert (game.players[0].hand, list(game.pile)) == (["ring"], ["cage"])


def test_once_a_card_has_gone_back_the_theft_ends_and_the_owner_rekeys():
    game, _ = robbed("ring cage crown", draws=1)
    assert game.players[1].safes[0].cards == ["ring", "crown"]
    assert (game.to_act, kinds(game)) == (1, {"rekey"})


def test_on_top_it_does_nothing_and_the_theft_may_go_on():
    game, told = robbed("ring cage", draws=0)
    assert (told["caged"]["cards"], kinds(game)) == ([], {"draw", "stop"})


def test_a_card_that_the_dog_has_had_cannot_go_back_and_costs_a_level():
    _, told = robbed("cage dog crown", draws=2)
    assert (told["caged"]["cards"], told["theft_ended"]["level"]) == ([], 2)


def test_another_copy_in_the_hand_goes_back_for_the_one_that_the_dog_had():
    game, told = robbed("cage dog crown", draws=2, hand="crown")
    assert (told["caged"]["cards"], game.players[0].hand) == (["crown"], [])
