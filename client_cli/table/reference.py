"""`help`, `rules` and `card`: what can be looked up without leaving the game."""

from collections.abc import Iterable

from rich.text import Text

from client_cli.choosing.typed import Mistake, card_spellings, keywords, meanings
from client_cli.drawing.layout import labelled
from client_cli.drawing.scene import Scene
from client_cli.words import Words

MOVES = (
    *("take", "upgrade", "train", "sell", "stash", "use", "examine", "rob"),
    *("draw", "stop", "rekey", "pass"),
)
TOPICS = ("moves", "theft", "end", "board")


def help_lines(words: Words, requests: Iterable[str], width: int) -> list[Text]:
    rows = [(words(f"usage.{name}"), words(f"request_help.{name}")) for name in requests]
    table = [Text(": ").join(row) for row in rows] if words.plain else labelled(rows, width)
    return [words("help.moves"), *words("help.examples").split(), *table]


def rules_lines(words: Words, typed: str) -> list[Text]:
    topics = words.series((words("word.typed", word=words(f"topic.{t}")) for t in TOPICS), "or")
    more = words("rules.more", topics=topics)
    if not typed:
        return [*words("rules.outline").split(), more]
    found = keywords(words, "topic", TOPICS, typed)
    if len(found) != 1:
        raise Mistake(more)
    return list(words(f"rules.{found[0]}", stir=words.stir(2)).split())


def card_lines(scene: Scene, typed: str) -> list[Text]:
    """The cards that a name or a kind may mean; without a name, the whole deck in brief."""
    words = scene.words
    if not typed:
        counts = (scene.card(id_) + f" ×{card['copies']}" for id_, card in scene.cards.items())
        return [words("help.deck", cards=Text(", ").join(counts))]
    by_kind = {id_: words.phrases[f"kinds.{c['kind']}"].split() for id_, c in scene.cards.items()}
    if not (found := meanings(typed, card_spellings(scene)) or meanings(typed, by_kind)):
        options = words.series(map(scene.card_name, scene.cards), "or")
        raise Mistake(words("mistake.no_card", typed=typed, options=options))
    return [describe_card(scene, id_) for id_ in found]


def describe_card(scene: Scene, id_: str) -> Text:
    card = scene.cards[id_]
    return scene.words(
        "help.card",
        card=scene.card(id_),
        n=card["copies"],
        kind=scene.words(f"kind.{card['kind']}"),
        effect=scene.effect(id_, "effect") or "",
    )
