"""What a client that gives a `language` is sent beside the data, so that it only has to draw."""

from typing import NotRequired

from typing_extensions import TypedDict

from protocol.cards import CardId, Colour, Int
from protocol.views import Abilities


class Part(TypedDict):
    """A stretch of a sentence that stands for something. One field beside `text` says for what."""

    text: str
    """The words. They may be a stranger's, and are never markup."""
    seat: NotRequired[Int]
    """The player whose name this is."""
    card: NotRequired[CardId]
    """The card that it names."""
    coins: NotRequired[list[CardId]]
    """The Coins that it adds up."""
    colour: NotRequired[Colour]
    """The colour that it names."""
    cubes: NotRequired[list[Colour | None]]
    """The cubes that it spells out. Null is a skeleton key's free position."""
    abilities: NotRequired[Abilities]
    """The abilities that it lists."""
    move: NotRequired[str]
    """The `kind` of action that it names."""


class Told(TypedDict):
    """The words of an event."""

    text: NotRequired[str]
    """With `language`: one plain sentence for this reader."""
    parts: NotRequired[list[str | Part]]
    """With `language`: the same sentence in pieces, for a client that styles names or draws
    cubes."""
    minor: NotRequired[bool]
    """With `language`: true if a client that draws the table and the result need not tell it."""


class Question(TypedDict):
    """How to ask for one field of an offer."""

    field: str
    """Its key in the offer's `options`."""
    label: str
    """What is being chosen, in a word or two."""
    values: list[str]
    """A label for each of its options, in their order."""
    chances: NotRequired[list[list[Int]]]
    """If the options are guesses at a combination: a row for each option of `safe`, with each
    guess's chance of opening that safe, in percent. It is 0 only if known to be wrong."""


class Labelled(TypedDict):
    """The words of an offer."""

    label: NotRequired[str]
    """With `language`: what this kind of move is, in a few words."""
    questions: NotRequired[list[Question]]
    """With `language`: the fields to choose, in the order to ask them. A field that is left out
    has one option, which means nothing to a player."""


class Deduction(TypedDict):
    """What follows from the clues to one safe. For your own safe: what everyone can deduce."""

    colours: list[list[Colour]]
    """For each position, the colours that it may still have."""
    left: Int
    """How many combinations are still possible. 1 at level 0."""
    combinations: NotRequired[list[list[Colour]]]
    """Those combinations, if there are at most 8, and fewer than `colours` alone would allow."""


class Topic(TypedDict):
    """A short part of the rules, as they are at one table."""

    name: str
    """`outline`, `moves`, `theft` or `end`. Later versions may add others."""
    title: str
    """Its heading, in lower case."""
    paragraphs: list[list[str | Part]]
    """Its text. In `moves`, each paragraph begins with the move that it explains."""
