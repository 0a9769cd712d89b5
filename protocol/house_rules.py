"""The rules that a deck may change (section 7 of docs/rules.md). The game's draft has none."""

from typing_extensions import TypedDict

from protocol.cards import Int


class HouseRules(TypedDict):
    """The rules that a deck may change, each with its value at one table."""

    safe_levels: list[Int]
    """The levels of each player's three safes at the start. The deal draws their combinations."""
    abilities: Int
    """Each ability at the start, 0 to 3."""
    extra_cards: Int
    """Cards dealt face up to each hand, before the Loot is turned up."""
    cards_to_end: Int
    """The last turns begin when a player's safes hold this many cards in all, 1 to 9."""
    guess_hint: bool
    """Whether a `rob` that fails tells everyone how many of its cubes were in their right place."""


DRAFT = HouseRules(
    safe_levels=[0, 0, 0], abilities=0, extra_cards=0, cards_to_end=9, guess_hint=False
)
