"""The manual's rulebook as a web page, with one table's deck and house rules written into it."""

import re
from functools import cache
from html import escape
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt

from server.game.deck import Deck
from server.game.deck_file import built_in
from server.words.cards import card_label
from server.words.phrasebook import Phrasebook, phrasebook
from server.words.rules import differences_by_key

_HERE = Path(__file__).parent
# A wheel carries the rulebooks beside this file. In a checkout they are with the other docs.
_DOCS = _HERE / "docs" if (_HERE / "docs").is_dir() else _HERE.parents[1] / "docs"
_FILES = {"en": "rules.md", "it": "regole.md"}


def rulebook(language: str, deck: Deck | None = None) -> str:
    """A whole HTML page, with a stylesheet inside it and no script."""
    book, deck = phrasebook(language), deck or built_in("standard")
    before, after = _around_the_deck(language)
    if changes := differences_by_key(deck.house_rules, language):
        items = "".join(f"<li>{change}</li>" for change in changes.values())
        notice = f"<aside><p><b>{book.text('rulebook.house_rules')}</b></p><ul>{items}</ul></aside>"
        before = before.replace("</h1>", f"</h1>{notice}")
    for key, change in changes.items():
        # The rulebook marks the sentence that each house rule replaces.
        rule = f"<mark><b>{book.text('rulebook.here')}</b> {change}</mark>"
        before = re.sub(f'(?s)<span id="{key}">.*?</span>', rule, before)
    page = Template((_HERE / "rulebook.html").read_text("utf-8"))
    return page.substitute(language=language, body=before + _cards(book, deck) + after)


@cache
def _around_the_deck(language: str) -> tuple[str, str]:
    """The rulebook's HTML before and after its list of the standard deck."""
    text = (_DOCS / _FILES[language]).read_text("utf-8")
    # The link to the other language's file would lead nowhere from a server.
    before, _, after = re.sub(r"(?m)^\[.*\.md\)$", "", text).split("<!-- deck -->")
    markdown = MarkdownIt().enable("table")
    return markdown.render(before), markdown.render(after)


def _cards(book: Phrasebook, deck: Deck) -> str:
    headings = (book.text(f"rulebook.{each}") for each in ("card", "kind", "copies"))
    rows = ["".join(f"<th>{heading}</th>" for heading in headings)]
    rows += (
        f"<td><bdi>{escape(card_label(book, card))}</bdi></td>"
        f"<td>{book.text('kind_name.' + card['kind'])} <code>{card['effect'] or ''}</code></td>"
        f"<td>{card['copies']}</td>"
        for card in deck.cards.values()
    )
    size = book.text("rulebook.deck", n=sum(card["copies"] for card in deck.cards.values()))
    return f"<p>{size}</p><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
