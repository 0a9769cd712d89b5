"""What holds at every step of seeded random games."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, product

import pytest

from protocol.actions import Action, all_actions
from protocol.cards import COLOURS
from protocol.parsing import variants
from server.game.deck import Deck
from server.game.legality import objection
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game
from server.game.views import view
from tests.server.game import positions
from tests.server.game.positions import EVERY_CARD as DECK
from tests.server.game.positions import deal, random_game, under_some_rules

GAMES = [(seed, 2 + seed % 3) for seed in range(30)]


def all_cards(game):
    cards = [*game.pile, *game.loot, *game.fence]
    for player in game.players:
        cards += player.hand + [card for safe in player.safes for card in safe.cards]
    return cards + ([game.theft.equipment] if game.theft and game.theft.equipment else [])


def test_no_card_is_made_or_lost_no_safe_overflows_and_every_game_ends():
    whole = Counter({id_: card["copies"] for id_, card in DECK.cards.items()})
    played = set()
    for seed, seats in GAMES:
        for game, action in random_game(seed, seats, under_some_rules(seed)):
            assert Counter(all_cards(game)) == whole
            assert all(len(s.cards) <= s.level <= 3 for p in game.players for s in p.safes)
            assert game.round <= 101
            played.add(action and action["kind"])
        assert game.reason
    assert played >= variants(Action).keys() - {"pass"}


@pytest.mark.parametrize(("seed", "seats"), GAMES[:6])
def test_the_same_actions_give_the_same_game(seed, seats):
    again = new_game(DECK, deal(seed, seats))
    for game, action in random_game(seed, seats):
        assert again == game
        if action:
            apply(again, action)


def test_a_view_stays_as_it_was_while_the_game_goes_on():
    for seed, seats in GAMES[:3]:
        games = random_game(seed, seats)
        seen = [(one, repr(one)) for game, _ in games for one in [view(game, game.to_act)]]
        assert all(repr(one) == then for one, then in seen)


def scribble(data):
    for part in list(data.values() if isinstance(data, dict) else data):
        if isinstance(part, dict | list):
            scribble(part)
    data.clear()


def test_editing_a_view_does_not_touch_the_game():
    for game, _ in random_game(7, 3, under_some_rules(7)):
        before = repr((game, game.deck.house_rules))
        scribble(view(game, game.turn))
        assert repr((game, game.deck.house_rules)) == before


def test_playing_on_a_copy_changes_neither_the_game_nor_a_view_of_it():
    for game, action in random_game(7, 3, under_some_rules(7)):
        game.players[0].resigned = True
        assert game.copy() == game
        seen = view(game, 0)
        before = repr((game, seen))
        if action:
            apply(game.copy(), action)
        assert repr((game, seen)) == before


def candidates():
    """Far more actions than are ever legal at once."""
    coins = [
        list(some)
        for size in range(5)
        for some in combinations_with_replacement(sorted(DECK.coins), size)
    ]
    guesses = [list(some) for size in range(4) for some in product(COLOURS, repeat=size)]
    keys = [list(some) for size in range(4) for some in product([*COLOURS, None], repeat=size)]
    cards, safes, seats = [*DECK.cards, "moon"], range(-1, 4), range(-1, 5)
    target = {"seat": seats, "safe": safes}
    for kind, fields in [
        ("take", {"card": cards}),
        ("upgrade", {"safe": safes, "colour": COLOURS, "pay": coins}),
        ("train", {"colour": COLOURS, "pay": coins}),
        ("sell", {"card": cards, "coins": coins}),
        ("stash", {"card": cards, "safe": safes}),
        ("use", {"card": cards, **target}),
        ("use", {"card": ["skeleton-key", "locksmith"], **target, "cubes": keys}),
        ("use", {"card": ["dynamite"], **target, "cubes": [[None]]}),
        ("examine", {**target, "position": safes, "colour": COLOURS}),
        ("rob", {**target, "cubes": guesses}),
        ("rekey", {"cubes": guesses}),
        ("draw", {}),
        ("stop", {}),
    ]:
        yield from all_actions([{"kind": kind, "options": fields}])


def by_the_book(game, kind, card=None, seat=None, safe=None, cubes=None, **more):
    """Legality, read from the rulebook a second time, with no use of the offers."""
    if game.theft:
        robbed = game.players[game.theft.owner].safes[game.theft.safe]
        if game.phase == "rekey":
            return kind == "rekey" and len(cubes) == robbed.level
        return kind in ("draw", "stop")
    me = game.players[game.turn]
    at_home = kind == "use" and card in ("toolkit", "locksmith")
    if seat is not None and (
        (seat == game.turn) != at_home or seat not in range(len(game.players))
    ):
        return False
    if safe not in (None, 0, 1, 2) or (
        card and card not in (game.loot if kind == "take" else me.hand)
    ):
        return False
    box = None if safe is None else game.players[game.turn if seat is None else seat].safes[safe]

    def pays(level):
        pay, worth = more["pay"], DECK.worth(more["pay"])
        spare = any(worth - DECK.value[coin] > level for coin in pay)
        return level < 3 and worth > level and not spare and Counter(pay) <= Counter(me.hand)

    def fits(blanks):
        if cubes is None or not box.cards or len(cubes) != box.level:
            return False
        return cubes.count(None) == blanks and all(
            cubes.count(c) <= me.abilities[c] for c in COLOURS
        )

    def fetches(coins):
        if card not in DECK.objects or not Counter(coins) <= Counter(game.fence):
            return False
        sums = {DECK.worth(some) for n in range(9) for some in set(combinations(game.fence, n))}
        return 0 < DECK.worth(coins) == max(s for s in sums if s <= DECK.value[card])

    match kind, card:
        case "take", _:
            return True
        case "upgrade", _:
            return pays(box.level)
        case "train", _:
            return pays(me.abilities[more["colour"]])
        case "sell", _:
            return fetches(more["coins"])
        case "stash", _:
            return len(box.cards) < box.level
        case "use", "stethoscope":
            return box.level > 0 and cubes is None
        case "use", "dynamite":
            return bool(box.cards) and cubes is None
        case "use", "skeleton-key":
            return fits(blanks=1)
        case "use", "pickpocket":
            return bool(game.players[seat].hand) and safe == 0 and cubes is None
        case "use", "toolkit":
            return min(me.abilities.values()) < 3 and safe == 0 and cubes is None
        case "use", "locksmith":
            return cubes is not None and len(cubes) == 3 and None not in cubes
        case "examine", _:
            hidden = more["position"] in range(box.level) and not box.revealed[more["position"]]
            return hidden and me.abilities[more["colour"]] > 0
        case "rob", _:
            return fits(blanks=0)
    return False


@pytest.mark.parametrize("games", [GAMES[:1], pytest.param(GAMES[1:9], marks=pytest.mark.slow)])
def test_just_what_the_rulebook_allows_is_offered_and_accepted(games):
    universe, checked = list(candidates()), set()
    # A new effect's own test file checks its offers, so this need not know it.
    known = {*positions.DECK.cards, "pickpocket", "toolkit", "locksmith", "cage"}
    deck = Deck({id_: card for id_, card in DECK.cards.items() if id_ in known})
    for seed, seats in games:
        for game, action in random_game(seed, seats, deck):
            occasion = action and (
                action["kind"],
                action["kind"] == "use" and action["card"],
                seats,
            )
            if not action or occasion in checked or len(game.fence) > 10:
                continue
            checked.add(occasion)
            offered = offers(game)
            listed = list(all_actions(offered))
            assert all(values for offer in offered for values in offer["options"].values())
            assert len({repr(each) for each in listed}) == len(listed)
            for each in listed:
                assert objection(game, each) is None
                assert by_the_book(game, **each), each
                apply(game.copy(), each)
            for each in universe:
                legal = by_the_book(game, **each)
                assert (objection(game, each) is None) == legal, each
                assert not legal or each in listed
    assert len(checked) >= 10
