"""A deck as clients get it, so that they can name and play a card that is newer than they are."""

from functools import cache, lru_cache

from protocol.cards import Card, Catalogue
from protocol.words import LANGUAGES
from server.game.deck import Deck
from server.game.deck_file import BUILT_IN, built_in
from server.game.effects import EQUIPMENT
from server.words.phrasebook import Phrasebook, phrasebook


@lru_cache(maxsize=64)
def catalogue(deck: Deck, language: str | None = None) -> Catalogue:
    """The cards, with what each effect is aimed at and does. Shared: do not edit it."""
    return {id_: _described(card, language) for id_, card in deck.cards.items()}


def card_name(book: Phrasebook, card: Card) -> str:
    """The card's name in this language: from its deck, or from a built-in card of that name."""
    if name := card.get("names", {}).get(book.language):
        return name
    if card["kind"] == "coin" and card["name"] == f"Coin {card['value']}":
        return book.text("coin.name", value=card["value"])
    built_in_names = _built_in_names().get(card["name"], {})
    return built_in_names.get(book.language, card["name"])


def card_label(book: Phrasebook, card: Card) -> str:
    """Such as "Ring (5)"."""
    return _with_value(card_name(book, card), card)


def card_in_sentence(book: Phrasebook, card: Card) -> str:
    """Such as "a Ring (5)". We know the articles of the built-in cards' names only."""
    name = card_name(book, card)
    if name == book.text("coin.name", value=card["value"]):
        return book.text("coin.in_sentence", value=card["value"])
    return _with_value(_with_articles(book).get(name, name), card)


def _described(card: Card, language: str | None) -> Card:
    card, effect = card.copy(), card["effect"]
    if effect in EQUIPMENT:
        card["target"] = EQUIPMENT[effect].target
    if effect:
        card["text"] = {each: phrasebook(each).text(f"effect.{effect}") for each in LANGUAGES}
    if language:
        card["name"] = card_name(phrasebook(language), card)
    if language and effect:
        card["brief"] = phrasebook(language).text(f"brief.{effect}")
    return card


def _with_value(name: str, card: Card) -> str:
    value = card["value"]
    return f"{name} ({value})" if value and not name.endswith(f" {value}") else name


@cache
def _built_in_cards() -> Catalogue:
    return {id_: card for name in BUILT_IN for id_, card in built_in(name).cards.items()}


@cache
def _built_in_names() -> dict[str, dict[str, str]]:
    return {card["name"]: card.get("names", {}) for card in _built_in_cards().values()}


@cache
def _with_articles(book: Phrasebook) -> dict[str, str]:
    return {
        card_name(book, card): book.text(f"a_card.{id_}")
        for id_, card in _built_in_cards().items()
        if card["kind"] != "coin"
    }
