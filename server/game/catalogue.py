"""A deck as clients get it, so that they can play a card that is newer than they are."""

from functools import lru_cache

from protocol.cards import Card, Catalogue
from protocol.words import LANGUAGES, phrases
from server.game.deck import Deck
from server.game.effects import EQUIPMENT


@lru_cache(maxsize=64)
def catalogue(deck: Deck) -> Catalogue:
    """The cards, with what each effect is aimed at and does. Shared: do not edit it."""
    return {id_: _described(card) for id_, card in deck.cards.items()}


def _described(card: Card) -> Card:
    card, effect = card.copy(), card["effect"]
    if effect in EQUIPMENT:
        card["target"] = EQUIPMENT[effect].target
    if effect:
        texts = {language: phrases(language).get(f"effect.{effect}") for language in LANGUAGES}
        card["text"] = {language: text for language, text in texts.items() if text}
    return card
