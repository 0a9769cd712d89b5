"""What happened, in the server's sentences, and how the game ended."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from client_cli.drawing.layout import labelled
from client_cli.drawing.naming import Naming
from protocol.events import Event
from protocol.views import Outcome, Shown


def steps(events: Sequence[Event]) -> list[list[Event]]:
    return [list(step) for _, step in groupby(events, key=lambda event: event["step"])]


def mover(step: Sequence[Mapping[str, Any]]) -> int | None:
    """Whose move a step is. None for the deal."""
    return step[0].get("seat")


def is_by_bot(step: Sequence[Event]) -> bool:
    """Whether a bot made this move for a person."""
    return step[0]["kind"] in ("timed_out", "stood_in")


def tell(naming: Naming, events: Sequence[Event]) -> Iterator[Text]:
    """One paragraph for each step."""
    for step in steps(events):
        if told := [naming.sentence(e["parts"]) for e in step if not e.get("minor")]:
            yield Text(" ").join(told)


def tell_ending(naming: Naming, shown: Shown | None, result: Outcome, width: int) -> list[Text]:
    """Every safe opened, then the scores."""
    words, scores = naming.words, result["scores"]
    lines = [words.first(f"ending.{result['reason']}", "ending.other")]
    ranking = sorted(range(len(scores)), key=lambda seat: -scores[seat])
    rows = []
    for seat in ranking:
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
