import re
from pathlib import Path

import pytest

from client_cli.drawing.naming import Naming
from client_cli.words import Words
from server.game.deck_file import standard_deck

DOCS = Path(__file__).parents[2] / "docs"
BOOKS = pytest.mark.parametrize(("book", "language"), [("rules.md", "en"), ("regole.md", "it")])


@BOOKS
def test_the_table_of_cards_is_the_standard_deck(book, language):
    cards = standard_deck().cards
    row = r"^\| (.+) \| `(.+)` \| \w+ \| (\d+) \| (\d+) \|"
    assert sorted(re.findall(row, (DOCS / book).read_text("utf-8"), re.MULTILINE)) == sorted(
        (
            Naming(Words(language), cards).card_name(id_),
            id_,
            str(card["value"]),
            str(card["copies"]),
        )
        for id_, card in cards.items()
    )


@BOOKS
def test_the_rules_keep_the_numbers_that_the_code_cites(book, language):
    counts = {1: 5, 2: 9, 3: 6, 4: 4}
    assert re.findall(r"\*\*(\d\.\d)", (DOCS / book).read_text("utf-8")) == [
        f"{section}.{rule}" for section, count in counts.items() for rule in range(1, count + 1)
    ]


@pytest.mark.parametrize("language", ["en", "it"])
def test_the_manual_lists_every_word_that_can_be_typed(language):
    manual = (DOCS / "playing.md").read_text("utf-8")
    verbs = [word for key, word in Words(language).phrases.items() if key.startswith("verb.")]
    assert [verb for verb in verbs if not re.search(rf"`{verb}\b", manual)] == []
