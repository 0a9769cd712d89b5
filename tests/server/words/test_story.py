import pytest

from protocol.house_rules import DRAFT
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.words.naming import Naming
from server.words.phrasebook import phrasebook
from server.words.story import tell

CARDS = built_in("classic").cards | built_in("standard").cards
THEFT = {"seat": 0, "owner": 1, "safe": 1}


def told(*events, reader=None, language="en", names=("Anna", "Bruno"), deck=None, resigned=()):
    naming = Naming(phrasebook(language), deck or Deck(CARDS), names, reader)
    return tell(naming, [{"step": 1, **event} for event in events], resigned)


def texts(*events, **options):
    return [event["text"] for event in told(*events, **options)]


@pytest.mark.parametrize(
    ("event", "to_anna", "to_bruno"),
    [
        (
            {"kind": "dealt", "first": 1},
            "The cards are dealt, and Bruno goes first.",
            "The cards are dealt, and you go first.",
        ),
        (
            {"kind": "was_dealt", "seat": 0, "cards": ["coin-3", "dog", "crown"]},
            "You are dealt a Coin of 3, a Dog and a Crown (20).",
            "Anna is dealt a Coin of 3, a Dog and a Crown (20).",
        ),
        (
            {"kind": "stole", **THEFT, "card": "crown"},
            "You steal a Crown (20) from Bruno.",
            "Anna steals a Crown (20) from you.",
        ),
        (
            {"kind": "rob_failed", **THEFT, "cubes": ["red", None]},
            "You try red any on Bruno's safe 2, but it stays shut.",
            "Anna tries red any on your safe 2, but it stays shut.",
        ),
        (
            {"kind": "theft_ended", **THEFT, "taken": 1, "level": 0},
            "Bruno's safe 2 drops to level 0.",
            "Your safe 2 drops to level 0.",
        ),
        (
            {"kind": "picked", "seat": 0, "owner": 1, "card": None},
            "Bruno has no Object to lose.",
            "You have no Object to lose.",
        ),
        (
            {"kind": "trap_sprung", **THEFT, "card": "dog"},
            "A Dog leaps out at you!",
            "A Dog leaps out at Anna!",
        ),
        (
            {"kind": "turn_lost", "seat": 1},
            "Bruno sleeps off the gas, and misses a turn.",
            "You sleep off the gas, and miss your turn.",
        ),
        ({"kind": "resigned", "seat": 0}, "You resign.", "Anna resigns."),
    ],
)
def test_an_event_is_told_to_each_reader_from_their_side(event, to_anna, to_bruno):
    assert texts(event, reader=0) + texts(event, reader=1) == [to_anna, to_bruno]


@pytest.mark.parametrize(
    ("right", "hint"),
    [(0, "no cube is in its"), (1, "one cube is in its"), (2, "2 cubes are in their")],
)
def test_a_failed_guess_is_told_with_its_hint(right, hint):
    (text,) = texts({"kind": "rob_failed", **THEFT, "cubes": ["red"] * 3, "right": right})
    assert f"stays shut: {hint} right place" in text


def test_the_last_turns_are_told_by_the_tables_rule():
    event, early = {"kind": "last_turns", "seat": 0}, Deck(CARDS, DRAFT | {"cards_to_end": 6})
    assert texts(event)[0].startswith("Anna has filled all three safes")
    assert texts(event, deck=early)[0].startswith("Anna has 6 cards locked away")


def test_a_bots_move_is_not_told_as_the_persons_but_their_next_one_is():
    took = {"kind": "took", "seat": 0, "card": "dog"}
    events = [{"kind": "timed_out", "seat": 0}, took, {"kind": "turn_lost", "seat": 0}]
    assert texts(*events, took | {"step": 2}, reader=0) == [
        "Your time is up.",
        "Your bot takes a Dog.",
        "You sleep off the gas, and miss your turn.",
        "You take a Dog.",
    ]
    assert texts(*events, language="it")[1] == "Il bot di Anna prende un Cane."


def test_the_moves_of_a_seat_are_its_bots_from_when_it_resigned():
    took, resigned = {"kind": "took", "seat": 0, "card": "dog"}, {"kind": "resigned", "seat": 0}
    assert texts(took, resigned, took, reader=0, resigned=[0]) == [
        "You take a Dog.",
        "You resign.",
        "Your bot takes a Dog.",
    ]
    assert texts(took, resigned=[0]) == ["Anna's bot takes a Dog."]


def test_a_sentence_comes_in_parts_that_say_what_they_stand_for():
    (event,) = told({"kind": "sold", "seat": 0, "card": "crown", "coins": ["coin-3", "coin-1"]})
    assert event["parts"] == [
        {"text": "Anna", "seat": 0},
        " sells ",
        {"text": "a Crown (20)", "card": "crown"},
        " for ",
        {"text": "1+3", "coins": ["coin-3", "coin-1"]},
        ".",
    ]


def test_many_coins_are_told_as_their_total():
    event = {"kind": "sold", "seat": 0, "card": "crown", "coins": ["coin-1"] * 4 + ["coin-6"]}
    assert texts(event) == ["Anna sells a Crown (20) for 10 (4×1+6)."]


def test_names_of_players_and_cards_stay_text():
    deck = Deck(CARDS | {"crown": CARDS["crown"] | {"name": "{rival} <b>", "names": {}}})
    event = {"kind": "stole", **THEFT, "card": "crown"}
    assert texts(event, names=["anna {card}", "{name}"], deck=deck) == [
        "anna {card} steals {rival} <b> (20) from {name}."
    ]
