"""What happened, in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from client_cli.drawing.layout import labelled
from client_cli.drawing.scene import Scene
from protocol.events import Event
from protocol.views import Outcome, Shown

# The board shows the new Loot, and the ending has its own lines.
_UNTOLD = ("turned_up", "ended")


def tell(scene: Scene, events: Sequence[Event]) -> Iterator[Text]:
    """One paragraph for each step."""
    for _, step in groupby(events, key=lambda event: event["step"]):
        if sentences := [_sentence(scene, event) for event in step if event["kind"] not in _UNTOLD]:
            yield Text(" ").join(sentences)


def tell_ending(scene: Scene, shown: Shown | None, result: Outcome, width: int) -> list[Text]:
    """Every safe opened, then the scores."""
    words, scores = scene.words, result["scores"]
    reason = f"ending.{result['reason']}"
    lines = [words(reason if reason in words.phrases else "ending.other")]
    ranking = sorted(range(len(scores)), key=lambda seat: -scores[seat])
    rows = []
    for seat in ranking if shown else ():
        for number, safe in enumerate(shown["players"][seat]["safes"] if shown else (), 1):
            cubes = scene.cubes(safe["combination"])
            cubes.pad_right(0 if words.plain else 5 - cubes.cell_len)
            text = Text.assemble(f"[{number}] ", cubes, "  ", scene.pile(safe["cards"][::-1]))
            rows.append((scene.name(seat) if number == 1 or words.plain else Text(), text))
    lines += [Text(" ").join(row) for row in rows] if words.plain else labelled(rows, width)
    totals = Text(", ").join(scene.name(seat) + f" {scores[seat]}" for seat in ranking)
    lines.append(words("ending.scores", scores=totals))
    winners = result["winners"]
    key = "ending.you_win" if winners == [scene.me] else "ending.winners"
    lines.append(words(key, n=len(winners), names=words.series(map(scene.name, winners))))
    lines[-1].stylize("bold")
    return lines


def _sentence(scene: Scene, event: Mapping[str, Any]) -> Text:
    seat = event["first"] if event["kind"] == "dealt" else event["seat"]
    key = f"story.{_variant(scene, event)}"
    if seat == scene.me and f"{key}_you" in scene.words.phrases:
        key += "_you"
    values = {**event, "name": scene.name(seat)}
    if "safe" in event:
        values["target"] = scene.safe(event.get("owner", seat), event["safe"])
    for field, show in (
        ("safe", lambda index: index + 1),
        ("position", lambda index: index + 1),
        ("card", scene.a_card),
        ("colour", scene.colour),
        ("cubes", scene.spelt),
        ("combination", scene.spelt),
        ("pay", scene.coins),
        ("coins", scene.coins),
    ):
        if field in event:
            values[field] = show(event[field])
    return scene.words(key, **values)


def _variant(scene: Scene, event: Mapping[str, Any]) -> str:
    kind: str = event["kind"]
    if kind == "used":
        return "used_rival_safe"
    if kind == "examined":
        return "examined_right" if event["right"] else "examined_wrong"
    if kind == "theft_ended" and not event["taken"]:
        return "theft_foiled"
    if kind == "trap_sprung":
        sprung = f"sprung_{scene.cards[event['card']]['effect']}"
        return sprung if f"story.{sprung}" in scene.words.phrases else kind
    return kind
