"""`help`, `rules` and `card`: what can be looked up without leaving the game."""

from collections.abc import Iterable

from rich.text import Text

from client_cli.choosing.typed import card_spellings, keywords, meanings
from client_cli.drawing.layout import labelled
from client_cli.drawing.naming import Naming
from client_cli.failures import UserError
from client_cli.words import Words

TOPICS = ("moves", "theft", "end", "board")


def help_lines(words: Words, commands: Iterable[str], width: int) -> list[Text]:
    rows = [(words(f"usage.{name}"), words(f"purpose.{name}")) for name in commands]
    table = [Text(": ").join(row) for row in rows] if words.plain else labelled(rows, width)
    return [words("help.moves"), *words("help.examples").split(), *table]


def rules_lines(words: Words, typed: str, rules: int) -> list[Text]:
    topics = words.series((words("word.typed", word=words(f"topic.{t}")) for t in TOPICS), "or")
    more = words("rules.more", topics=topics)
    if not typed:
        return [*words("rules.outline").split(), more]
    found = keywords(words, "topic", TOPICS, typed)
    if len(found) != 1:
        raise UserError(more)
    return list(words(f"rules.{found[0]}", stir=words.stir(rules)).split())


def card_lines(naming: Naming, typed: str) -> list[Text]:
    """The cards that a name or a kind may mean; without a name, the whole deck in brief."""
    words = naming.words
    if not typed:
        counts = (naming.card(id_) + f" ×{card['copies']}" for id_, card in naming.cards.items())
        return [words("help.deck", cards=Text(", ").join(counts))]
    by_kind = {id_: words.phrases[f"kinds.{c['kind']}"].split() for id_, c in naming.cards.items()}
    if not (found := meanings(typed, card_spellings(naming)) or meanings(typed, by_kind)):
        options = words.series(map(naming.card_name, naming.cards), "or")
        raise UserError(words("mistake.no_card", typed=typed, options=options))
    return [describe_card(naming, id_) for id_ in found]


def describe_card(naming: Naming, id_: str) -> Text:
    card = naming.cards[id_]
    return naming.words(
        "help.card",
        card=naming.card(id_),
        n=card["copies"],
        kind=naming.words(f"kind.{card['kind']}"),
        effect=naming.effect(id_),
    )
