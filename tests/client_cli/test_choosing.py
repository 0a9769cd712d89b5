from itertools import islice

import pytest

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import TURN_MOVES, answers, question
from client_cli.choosing.obstacles import obstacle
from client_cli.choosing.typed import NotOffered, completions, follow, split
from client_cli.failures import UserError
from client_cli.table.reference import Hints, describe_card
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.game.views import view
from tests.client_cli.positions import (
    CARDS,
    build,
    choice_of,
    naming_of,
    position,
    random_game,
    seen,
    text_of,
)

HELD = "Coin 1, Coin 3, Crown 8 or Skeleton key."


def heist():
    hand = ["coin-1", "coin-3", "crown", "skeleton-key"]
    game = position(hand, red=1, green=1)
    build(game, 0, 0, "red")
    build(game, 0, 1, "green")
    build(game, 1, 0, "red green", "ring")
    build(game, 2, 1, "yellow", "ring")
    return game


def typed(game, kind, rest, language="en"):
    return follow(naming_of(game, language), choice_of(game).pick(kind), split(rest)).onward()


def menu(game, choice):
    return [label.plain for label, _ in answers(naming_of(game), seen(game), choice).values()]


@pytest.mark.parametrize(
    ("kind", "rest", "fields"),
    [
        ("take", "  CROWN ", {"card": "crown"}),
        ("take", "c", {"card": "crown"}),
        ("take", "skeleton key", {"card": "skeleton-key"}),
        ("take", "key", {"card": "skeleton-key"}),
        ("stash", "coin 3 2", {"card": "coin-3", "safe": 1}),
        ("take", "the crown", {"card": "crown"}),
        ("stash", "a crown in my safe 2", {"card": "crown", "safe": 1}),
        ("train", "the yellow 1", {"colour": "yellow", "pay": ["coin-1"]}),
        ("rob", "anna 1 with r g", {"seat": 1, "safe": 0, "cubes": ["red", "green"]}),
        ("stash", "1 2", {"card": "coin-1", "safe": 1}),
        ("upgrade", "3 y 3", {"safe": 2, "colour": "yellow", "pay": ["coin-3"]}),
        ("rob", "anna 1 red green", {"seat": 1, "safe": 0, "cubes": ["red", "green"]}),
        ("rob", "Anna 1 gr, r", {"seat": 1, "safe": 0, "cubes": ["green", "red"]}),
        ("rob", "anna RG", {"seat": 1, "safe": 0, "cubes": ["red", "green"]}),
        ("rob", "anna maria 2 red", {"seat": 2, "safe": 1, "cubes": ["red"]}),
        ("examine", "anna m 2 g", {"seat": 2, "safe": 1, "position": 0, "colour": "green"}),
        (
            "use",
            "key anna 1 any r",
            {"card": "skeleton-key", "seat": 1, "safe": 0, "cubes": [None, "red"]},
        ),
    ],
)
def test_a_typed_line_means_one_move(kind, rest, fields):
    choice = typed(heist(), kind, rest)
    assert choice.field is None
    assert choice.action == {"kind": kind, **fields}


def test_in_italian_g_is_giallo_and_english_words_still_work_in_full():
    assert typed(heist(), "upgrade", "1 g", "it").action["colour"] == "yellow"
    assert typed(heist(), "upgrade", "1 green", "it").action["colour"] == "green"
    assert typed(heist(), "take", "grim", "it").action["card"] == "skeleton-key"
    assert typed(heist(), "stash", "la corona nella cassaforte 2", "it").action["safe"] == 1


@pytest.mark.parametrize("value", [2, 25])
def test_a_safes_number_is_never_taken_for_a_cards_value(value):
    game = position(["crown"])
    game.deck = Deck(CARDS | {"crown": CARDS["crown"] | {"value": value}})
    build(game, 0, 0, "red")
    with pytest.raises(UserError, match="You can choose safe 1"):
        typed(game, "stash", "crown 2")
    build(game, 0, 1, "red")
    for rest, safe in [("crown 2", 1), (f"crown {value} 1", 0)]:
        choice = typed(game, "stash", rest)
        assert (choice.field, choice.action["safe"]) == (None, safe)


@pytest.mark.parametrize(
    ("kind", "rest", "said"),
    [
        (
            "take",
            "watch",
            '"watch" is not possible here. You can choose Crown 8, Ring 4 or Skeleton key.',
        ),
        ("take", "ring now", 'The move was complete before "now", so nothing was sent.'),
        ("stash", "c", '"c" could be Coin 1, Coin 3 or Crown 8.'),
        ("rob", "an 1 r g", '"an" could be Anna or Anna Maria.'),
        ("rob", "bruno 1 r", '"bruno" is not possible here. You can choose Anna or Anna Maria.'),
        ("rob", "anna 1 red", "That safe takes 2 cubes, such as R G."),
        ("rob", "anna 1 red red", 'You lack the cubes for "red red". You can try R G or G R.'),
        ("rob", "anna 1 blue", '"blue" is not a colour. Cubes are red, green or yellow.'),
        ("stash", "a 1", '"a" is not possible here. You can choose ' + HELD),
        ("stash", "in safe 1", '"in" is not possible here. You can choose ' + HELD),
        (
            "use",
            "key anna 1 red green",
            "Type any for the one position that needs no cube, as in any red.",
        ),
        # Anna's only safe is 1, but that must not make this a move on its position 2.
        ("examine", "anna 2 red", '"2" is not possible here. You can choose safe 1.'),
    ],
)
def test_a_mistake_says_what_is_wrong_and_what_is_possible(kind, rest, said):
    with pytest.raises(UserError) as mistake:
        typed(heist(), kind, rest)
    assert mistake.value.text.plain == said


def test_menus_show_costs_and_what_a_sale_brings():
    game = heist()
    game.fence = ["coin-3", "coin-3"]
    assert menu(game, choice_of(game).pick("upgrade")) == [
        "safe 1 □   R, pay 3",
        "safe 2 □   G, pay 3",
        "safe 3 (new), pay 1",
    ]
    assert "sell     Crown 8, get 3+3" in menu(game, choice_of(game))


def test_a_safes_number_never_picks_another_safe():
    game = position(["ring"])
    build(game, 0, 1, "red")
    build(game, 0, 2, "red")
    entries = answers(naming_of(game), seen(game), typed(game, "stash", ""))
    assert {n: onward.action["safe"] + 1 for n, (_, onward) in entries.items()} == {2: 2, 3: 3}


def test_guesses_show_their_chance_and_those_known_to_be_wrong_are_left_out_unless_all_are():
    game = heist()
    game.players[0].abilities["yellow"] = 1
    game.players[1].safes[0].failed = [["red", "yellow"], ["green", "red"], ["yellow", "red"]]
    assert menu(game, typed(game, "rob", "anna")) == ["R G (17%)", "G Y (17%)", "Y G (17%)"]
    game.players[0].abilities["green"] = 0
    assert menu(game, typed(game, "rob", "anna")) == ["R Y (wrong)", "Y R (wrong)"]


@pytest.mark.parametrize("language", ["en", "it"])
def test_menus_reach_every_offered_action_once_and_completions_spell_it(language):
    def walk(naming, state, choice):
        if choice.field is None:
            return [choice.action]
        assert question(naming, state["view"], choice).plain
        entries = answers(naming, state, choice).values()
        assert len({label.plain for label, _ in entries}) == len(entries)
        assert len(entries) > 1 or len(choice.settled) <= 1 or choice.field == "cubes"
        if choice.field not in ("kind", "cubes"):
            for word, value in zip(completions(naming, choice), choice.values, strict=True):
                assert follow(naming, choice, [word]) == choice.pick(value)
        return [action for _, onward in entries for action in walk(naming, state, onward)]

    kinds = set()
    for game in islice(random_game(3, seed=4), 0, 240, 5):
        if game.to_act is not None:
            choice, naming = choice_of(game), naming_of(game, language, me=game.to_act)
            reached = walk(naming, seen(game, game.to_act, language), choice)
            wrong = [each.action for each in choice.candidates if each.chance == 0]
            wanted = [each.action for each in choice.candidates if each.chance != 0]
            reached = [action for action in reached if action not in wrong]
            assert sorted(map(repr, reached)) == sorted(map(repr, wanted))
            kinds |= set(choice.values)
    assert kinds >= {"take", "upgrade", "train", "sell", "stash", "use", "examine", "rob"}


def test_a_move_keeps_its_number_whatever_else_is_on_offer():
    numbers = set()
    for game in islice(random_game(3, seed=2), 300):
        if game.phase == "turn":
            entries = answers(
                naming_of(game, me=game.to_act), seen(game, game.to_act), choice_of(game)
            )
            numbers |= {(n, onward.action["kind"]) for n, (_, onward) in entries.items()}
    kinds = ["take", "upgrade", "train", "sell", "stash", "use", "examine", "rob"]
    assert numbers - {(9, "pass")} == set(enumerate(kinds, 1))


def equipped():
    game = heist()
    game.players[0].hand = ["locksmith", "pickpocket", "toolkit"]
    return game


@pytest.mark.parametrize(
    ("rest", "fields"),
    [
        ("pick bruno", {"card": "pickpocket", "seat": 3, "safe": 0}),
        ("toolkit", {"card": "toolkit", "seat": 0, "safe": 0}),
        (
            "lock on safe 3 rry",
            {"card": "locksmith", "seat": 0, "safe": 2, "cubes": ["red", "red", "yellow"]},
        ),
    ],
)
def test_equipment_is_typed_with_only_what_its_target_needs(rest, fields):
    choice = typed(equipped(), "use", rest)
    assert (choice.field, choice.action) == (None, {"kind": "use", **fields})


def test_a_card_that_we_have_never_heard_of_is_played_from_the_servers_words():
    game = heist()
    naming, state = naming_of(game), seen(game)
    smoke = {"kind": "equipment", "name": "Smoke", "value": 0, "copies": 1, "effect": "smoke"}
    naming.cards = naming.cards | {
        "smoke": smoke | {"target": "rival", "text": {"en": "It puffs."}}
    }
    options = {"card": ["smoke"], "seat": [1, 2], "safe": [0]}
    offers = [
        {"kind": "use", "options": options, "questions": [{"field": "card"}, {"field": "seat"}]}
    ]
    assert Hints(naming, True).next(offers).plain == "Hint: use smoke. It puffs."
    assert describe_card(naming, "smoke").plain.endswith("It puffs.")
    choice = Choice.among(offers).pick("use").opened()
    assert "on whom?" in question(naming, state["view"], choice).plain
    label, whole = answers(naming, state, choice)[1]
    assert (label.plain, whole.field) == ("Anna", None)
    assert follow(naming, choice, ["anna"]) == whole


@pytest.mark.parametrize("deck", ["standard", "quick"])
def test_hints_are_true_for_the_table(deck):
    game = heist()
    game.deck = Deck(CARDS, built_in(deck).house_rules)
    hints = Hints(naming_of(game), True)
    said = text_of(iter(lambda: hints.next(seen(game)["offers"]), None))
    assert ("in their right place" in said) == (deck == "quick")
    assert ("holds nothing until" in said) == ("you need cubes" in said) == (deck == "standard")


@pytest.mark.parametrize(
    ("kind", "rest", "why"),
    [
        ("take", "watch", "The Loot has no Watch 3."),
        ("stash", "ring", "You hold no Ring 4."),
        ("stash", "crown 3", "That safe is at level 0: upgrade it first."),
        ("stash", "crown 2", "That safe is full: it holds one card for each level."),
        ("upgrade", "1", "The next level costs more than your Coins, which are worth 1."),
        ("train", "red", "That ability is at level 3 already."),
        ("sell", "coin 1", "Only Objects can be sold."),
        ("use", "crown", "Only Equipment can be used."),
        ("rob", "bruno", "There is no card there to steal."),
        ("rob", "anna 2", "That safe is empty."),
        ("examine", "anna 1 1 yellow", "You have no cube of that colour."),
    ],
)
def test_a_move_that_is_not_on_offer_gets_its_particular_reason(kind, rest, why):
    game = heist()
    game.players[0].hand.remove("coin-3")
    game.players[0].safes[1].cards, game.fence = ["ring"], ["coin-1"]
    game.players[0].abilities["red"] = 3
    with pytest.raises(NotOffered) as refused:
        typed(game, kind, rest)
    assert obstacle(naming_of(game), view(game, 0), refused.value.move).plain == why


def test_every_kind_of_move_that_is_missing_from_a_turn_has_a_reason():
    reasons = set()
    for game in random_game(2, seed=3):
        if game.phase == "turn":
            naming, shown = naming_of(game, me=game.to_act), view(game, game.to_act)
            missing = set(TURN_MOVES) - set(choice_of(game).values)
            reasons |= {obstacle(naming, shown, {"kind": kind}).plain for kind in missing}
    assert "" not in reasons
    assert len(reasons) > 8
