"""What happened, in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from client_cli.drawing.layout import labelled
from client_cli.drawing.naming import Naming
from protocol.events import Event
from protocol.views import Outcome, Shown

_BY_BOT = ("timed_out", "stood_in")


def steps(events: Sequence[Event]) -> list[list[Event]]:
    return [list(step) for _, step in groupby(events, key=lambda event: event["step"])]


def mover(step: Sequence[Mapping[str, Any]]) -> int | None:
    """Whose move a step is. None for the deal."""
    return step[0].get("seat")


def is_by_bot(step: Sequence[Event]) -> bool:
    """Whether a bot made this move for a person."""
    return step[0]["kind"] in _BY_BOT


def tell(naming: Naming, events: Sequence[Event]) -> Iterator[Text]:
    """One paragraph for each step."""
    for step in steps(events):
        replaced = mover(step) if is_by_bot(step) else None
        if told := Text(" ").join(filter(None, (_sentence(naming, e, replaced) for e in step))):
            yield told


def tell_ending(naming: Naming, shown: Shown | None, result: Outcome, width: int) -> list[Text]:
    """Every safe opened, then the scores."""
    words, scores = naming.words, result["scores"]
    lines = [words.first(f"ending.{result['reason']}", "ending.other")]
    ranking = sorted(range(len(scores)), key=lambda seat: -scores[seat])
    rows = []
    for seat in ranking if shown else ():
        for number, safe in enumerate(shown["players"][seat]["safes"] if shown else (), 1):
            cubes = naming.cubes(safe["combination"])
            cubes.pad_right(0 if words.plain else 5 - cubes.cell_len)
            text = Text.assemble(f"[{number}] ", cubes, "  ", naming.pile(safe["cards"][::-1]))
            rows.append((naming.name(seat) if number == 1 or words.plain else Text(), text))
    lines += [Text(" ").join(row) for row in rows] if words.plain else labelled(rows, width)
    totals = Text(", ").join(naming.name(seat) + f" {scores[seat]}" for seat in ranking)
    lines.append(words("ending.scores", scores=totals))
    winners = result["winners"]
    key = "ending.you_win" if winners == [naming.me] else "ending.winners"
    lines.append(words(key, n=len(winners), names=words.series(map(naming.name, winners))))
    lines[-1].stylize("bold")
    return lines


def _sentence(naming: Naming, event: Mapping[str, Any], replaced: int | None) -> Text:
    """By the conventions in game.toml. `replaced` is the seat for which a bot made this move."""
    words, key = naming.words, f"story.{_variant(naming, event)}"
    if key not in words.phrases:
        return Text()
    seat = event["first"] if event["kind"] == "dealt" else event["seat"]
    by_bot = seat == replaced and event["kind"] not in (*_BY_BOT, "turn_lost")
    for suffix, applies in (
        ("_none", event.get("card", "") is None or event.get("cards") == []),
        ("_you", seat == naming.me and not by_bot),
        ("_yours", seat != naming.me and event.get("owner", seat) == naming.me),
    ):
        key += suffix if applies and key + suffix in words.phrases else ""
    name = naming.name(seat)
    if by_bot:
        bot = "word.your_bot" if seat == naming.me else "word.their_bot"
        name = words(bot, name=name)
        if words.phrases[key].startswith("{name}") and not words.phrases[bot].startswith("{name}"):
            name.plain = name.plain[0].upper() + name.plain[1:]
    sentence = words(key, **_fields(naming, event, seat) | {"name": name})
    # We cannot tell the events of a card that is new to us, so its own text must do.
    if event["kind"] in ("used", "trap_sprung") and not naming.is_familiar(event["card"]):
        sentence = Text(" ").join(filter(None, [sentence, naming.brief(event["card"])]))
    return sentence


def _fields(naming: Naming, event: Mapping[str, Any], seat: int) -> dict[str, object]:
    owner = event.get("owner", seat)
    values = {**event, "rival": naming.name(owner), "n": len(event.get("cards", ()))}
    if "safe" in event:
        values["target"] = naming.safe(owner, event["safe"])
    for field, show in (
        ("safe", lambda index: index + 1),
        ("position", lambda index: index + 1),
        ("card", naming.a_card),
        ("cards", lambda cards: naming.words.series(map(naming.a_card, cards))),
        ("colour", naming.colour),
        ("cubes", naming.spelt),
        ("combination", naming.spelt),
        ("abilities", naming.abilities),
        ("pay", naming.coins),
        ("coins", naming.coins),
    ):
        if event.get(field) is not None:
            values[field] = show(event[field])
    return values


def _variant(naming: Naming, event: Mapping[str, Any]) -> str:
    kind: str = event["kind"]
    if kind == "examined":
        return "examined_right" if event["right"] else "examined_wrong"
    if kind == "theft_ended" and not event["taken"]:
        return "theft_foiled"
    if kind == "used":
        used = f"used_{naming.cards[event['card']].get('target', 'rival_safe')}"
        return used if f"story.{used}" in naming.words.phrases else "used_self"
    if kind == "trap_sprung":
        sprung = f"sprung_{naming.cards[event['card']]['effect']}"
        return sprung if f"story.{sprung}" in naming.words.phrases else kind
    return kind
