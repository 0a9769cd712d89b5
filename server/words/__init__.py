"""What the server says in a player's language, made only from what that player is sent."""

from server.words.cards import catalogue
from server.words.narrator import Narrator
from server.words.phrasebook import choose_language
from server.words.refusals import translate
from server.words.rulebook import rulebook
from server.words.rules import differences, topics

__all__ = [
    "Narrator",
    "catalogue",
    "choose_language",
    "differences",
    "rulebook",
    "topics",
    "translate",
]
