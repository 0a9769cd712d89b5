"""No accepted deck can hang or crash a game, or blow up its offers."""

import json
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from protocol.actions import all_actions
from server.bots.levels import LEVELS
from server.game.coins import payments, proceeds
from server.game.deck import Deck
from server.game.deck_file import DeckError, built_in, built_in_file, parse_deck, with_rules
from server.game.deck_limits import MAX_IDS, MAX_SALES, MAX_VALUE, check_deck
from server.game.effects import EQUIPMENT, TRAPS
from server.game.legality import canonical
from server.game.state import LAST_ROUND
from tests.server.bots.sights import steps
from tests.server.game.positions import random_game

seeded = partial(
    settings, derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
MOST_STEPS_IN_A_TURN = 4  # a rob, two draws and a rekey


def deck_of(ones=12, coins=(), objects=(), equipment=(), traps=()):
    """Each card is given as its value or effect, and its copies."""
    kinds = {"coin": [(1, ones), *coins], "object": objects, "equipment": equipment, "trap": traps}
    return Deck(
        {
            f"{kind}-{number}".ljust(24, "x"): {
                "kind": kind,
                "name": kind,
                "value": what if isinstance(what, int) else 0,
                "effect": what if isinstance(what, str) else None,
                "copies": copies,
            }
            for kind, cards in kinds.items()
            for number, (what, copies) in enumerate(cards)
        }
    )


@st.composite
def accepted_decks(draw):
    def cards(kind, what, **unique):
        copies = st.integers(1, 4) | st.integers(1, 40)
        return draw(st.lists(st.tuples(what, copies), max_size=MAX_IDS[kind], **unique))

    values = st.integers(2, 8) | st.integers(2, MAX_VALUE)
    deck = deck_of(
        draw(st.integers(12, 60)),
        cards("coin", values, unique_by=lambda card: card[0]),
        cards("object", values | st.just(1)),
        cards("equipment", st.sampled_from(list(EQUIPMENT))),
        cards("trap", st.sampled_from(list(TRAPS))),
    )
    try:
        check_deck(deck.cards)
    except DeckError:
        assume(False)
    return deck


@st.composite
def under_accepted_rules(draw, decks):
    """The ranges go one beyond what is allowed, so that the check decides what is played."""
    deck = draw(decks)
    rules = {
        "safe_levels": st.lists(st.integers(0, 4), min_size=3, max_size=3),
        "abilities": st.integers(0, 4),
        "extra_cards": st.integers(0, 3) | st.integers(0, 50),
        "cards_to_end": st.integers(0, 10),
        "guess_hint": st.booleans(),
    }
    for key, values in rules.items():
        with suppress(DeckError):
            deck = with_rules(deck, {key: draw(values)})
    return deck


def is_offered(sight, action):
    alike = [offer for offer in sight.offers if offer["kind"] == action["kind"]]
    return canonical(action) in all_actions(alike)


def checked(bot):
    def choose(sight, rng):
        assert len(json.dumps(sight.offers)) < 500_000
        action = bot(sight, rng)
        assert is_offered(sight, action)
        return action

    return choose


@seeded(max_examples=12)
@given(under_accepted_rules(accepted_decks()), st.integers(2, 4))
@example(deck_of(), 4)
@example(with_rules(built_in("quick"), {"extra_cards": 10, "cards_to_end": 1}), 4)
@example(deck_of(traps=[("gas", 188)]), 3)
@example(deck_of(equipment=[("dynamite", 20), ("skeleton-key", 20)], traps=[("dog", 9)]), 4)
@example(deck_of(equipment=[("pickpocket", 9), ("locksmith", 9)], traps=[("cage", 40)]), 2)
@example(deck_of(100, objects=[(MAX_VALUE, 50), (1, 50)]), 2)
def test_every_level_plays_any_accepted_deck_legally_to_its_end(deck, seats):
    bots = [LEVELS["hard"], LEVELS["random"], LEVELS["normal"], LEVELS["normal"]][:seats]
    for game, _ in steps(deck, [checked(bot) for bot in bots], seed=seats):
        assert game.step <= (LAST_ROUND + 1) * seats * MOST_STEPS_IN_A_TURN
    assert game.phase == "over"


@seeded(max_examples=30)
@given(under_accepted_rules(st.just(built_in("standard")) | accepted_decks()), st.integers(2, 4))
def test_any_accepted_rules_deal_and_end(deck, seats):
    for game, _ in random_game(seats, seats, deck):
        assert game.round <= LAST_ROUND + 1
    assert game.reason in ("full", "quiet", "dawn")


@seeded(max_examples=40)
@given(accepted_decks(), st.randoms(use_true_random=True))
@example(deck_of(20, [(2, 10), (3, 7), (4, 5), (5, 4)], [(20, 1), (20, 1)]), None)
def test_no_heap_of_coins_blows_up_the_ways_to_pay_or_sell(deck, rng):
    coins = [id_ for id_ in sorted(deck.coins) for _ in range(deck.cards[id_]["copies"])]
    some = sorted(rng.sample(coins, rng.randrange(len(coins)))) if rng else []
    for heap in tuple(coins), tuple(some):
        assert (
            sum(len(proceeds(deck.coin_values, heap, deck.value[id_])) for id_ in deck.objects)
            <= MAX_SALES
        )
        assert all(len(payments(deck.coin_values, heap, cost)) <= 9 for cost in (1, 2, 3))


def test_the_limit_on_ways_to_sell_falls_where_the_rules_count_it():
    def sales(deck):
        fence = tuple(id_ for id_ in sorted(deck.coins) for _ in range(deck.cards[id_]["copies"]))
        return sum(len(proceeds(deck.coin_values, fence, deck.value[id_])) for id_ in deck.objects)

    coins = [(2, 10), (3, 7), (4, 5), (5, 4)]
    within, beyond = (deck_of(21, coins, [(20, 1), (value, 1)]) for value in (20, 21))
    assert sales(within) <= MAX_SALES < sales(beyond)
    check_deck(within.cards)
    with pytest.raises(DeckError, match=f"in {sales(beyond)}; the limit"):
        check_deck(beyond.cards)


@seeded(max_examples=200)
@given(
    st.integers(0, len(built_in_file("quick"))),
    st.integers(0, 30),
    st.binary(max_size=4) | st.text('[]{}=."\n\\#-19 ', max_size=4).map(str.encode),
)
def test_a_damaged_file_is_a_sound_deck_or_a_deck_error(start, length, junk):
    data = built_in_file("quick")
    try:
        deck = parse_deck(data[:start] + junk + data[start + length :])
        check_deck(deck.cards, deck.house_rules)
    except DeckError as error:
        assert str(error).isprintable()
