import re

import pytest

from protocol.house_rules import DRAFT
from protocol.words import LANGUAGES, phrases
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.words import differences, rulebook, topics
from server.words.cards import card_label
from server.words.phrasebook import phrasebook, plain
from tests.docs.pages import page

BOOKS = pytest.mark.parametrize(("book", "language"), [("rules", "en"), ("regole", "it")])
QUICK = built_in("quick")


def in_brief(*arguments):
    return " ".join(plain(each) for topic in topics(*arguments) for each in topic["paragraphs"])


@BOOKS
def test_the_list_of_cards_is_the_standard_deck(book, language):
    listed = re.findall(r"[-,] ([^,\n]+) ×(\d+)", page(book))
    assert sorted(listed) == sorted(
        (card_label(phrasebook(language), card), str(card["copies"]))
        for card in built_in("standard").cards.values()
    )


@BOOKS
def test_the_table_of_house_rules_has_the_drafts_values_and_the_quick_games(book, language):
    def written(value):
        if isinstance(value, bool):
            return {"en": "yes", "it": "sì"}[language] if value else "no"
        return str(value).strip("[]")

    for key, draft in DRAFT.items():
        assert f"| `{key}` | {written(draft)} | {written(QUICK.house_rules[key])} |" in page(book)


@BOOKS
def test_the_rules_keep_the_numbers_that_the_code_cites(book, language):
    counts = {1: 5, 2: 9, 3: 6, 4: 5}
    assert re.findall(r"\*\*(\d\.\d)", page(book)) == [
        f"{section}.{rule}" for section, count in counts.items() for rule in range(1, count + 1)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_manual_lists_every_word_that_can_be_typed(language):
    verbs = [word for key, word in phrases(language).items() if key.startswith("verb.")]
    assert [verb for verb in verbs if not re.search(rf"`{verb}\b", page("playing"))] == []


def test_each_house_rule_that_differs_has_a_sentence():
    assert differences(DRAFT, "en") == []
    assert len(differences(QUICK.house_rules, "it")) == len(DRAFT)
    assert differences(DRAFT | {"safe_levels": [2, 1, 0], "extra_cards": 1}, "en") == [
        "Safes start at levels 2, 1 and 0, with random secret combinations.",
        "Everyone is also dealt one card, face up.",
    ]


@pytest.mark.parametrize(
    ("in_the_draft", "in_quick"),
    [
        ("three cards in each", "has 6 cards in their safes"),
        ("does not tell you", "tells everyone how many"),
        ("train cubes of your own", "with your own cubes. Mind"),
    ],
)
def test_the_rules_in_brief_are_those_of_the_table(in_the_draft, in_quick):
    draft, quick = in_brief(DRAFT, "en"), in_brief(QUICK.house_rules, "en")
    assert in_the_draft in draft and in_the_draft not in quick
    assert in_quick in quick and in_quick not in draft


def test_house_rules_are_marked_as_ours():
    assert "not in CMT's draft" in in_brief(QUICK.house_rules, "en")
    assert "CMT" not in in_brief(DRAFT, "en")


def test_under_the_first_rules_a_take_does_not_break_the_quiet():
    assert "nobody takes a card, raises" in in_brief(DRAFT, "en")
    assert "nobody raises" in in_brief(DRAFT, "en", 1)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_served_rulebook_has_a_tables_house_rules_first_and_in_place_of_the_drafts(language):
    draft, quick = rulebook(language), rulebook(language, QUICK)
    assert sorted(re.findall(r'<span id="(\w+)">', draft)) == sorted(DRAFT)
    assert "<mark>" not in draft
    assert "<span" not in quick and "href" not in quick
    assert [quick.count(change) for change in differences(QUICK.house_rules, language)] == [2] * 5


def test_the_served_rulebook_lists_a_tables_own_cards_as_text():
    cards = built_in("standard").cards
    served = rulebook("en", Deck(cards | {"crown": cards["crown"] | {"name": "<i>$body"}}))
    assert "&lt;i&gt;$body (20)" in served
    assert "Crown (20)" not in served
