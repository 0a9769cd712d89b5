"""Lines, columns and wrapping, measured in terminal cells."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

_CONSOLE = Console(color_system=None)


def wrap(text: Text, width: int) -> list[Text]:
    lines = list(text.wrap(_CONSOLE, max(width, 8)))
    for line in lines:
        line.rstrip()
    return lines


def grid(rows: Sequence[Sequence[Text]], gap: int, least: Sequence[int] = ()) -> list[Text]:
    """Rows of cells in aligned columns, the first few at least as wide as `least` says."""
    widths = [
        max(cell.cell_len for cell in cells) for cells in zip_longest(*rows, fillvalue=Text())
    ]
    widths = [max(pair) for pair in zip_longest(widths, least, fillvalue=0)]
    lines = []
    for row in rows:
        line = Text()
        for cell, width in zip(row, widths, strict=False):
            line.append(cell).append(" " * (width - cell.cell_len + gap))
        line.rstrip()
        lines.append(line)
    return lines


def labelled(rows: Sequence[tuple[Text, Text]], width: int, gap: int = 2) -> list[Text]:
    """Each text wrapped beside its label."""
    room = width - max((label.cell_len for label, _ in rows), default=0) - gap
    if room < 24:
        return [Text.assemble(label, " " * gap, text) for label, text in rows]
    cells = [
        [Text() if index else label, line]
        for label, text in rows
        for index, line in enumerate(wrap(text, room))
    ]
    return grid(cells, gap)


def numbered(entries: Mapping[int, Text], width: int) -> list[Text]:
    """A menu in as few lines as the width allows, to be read down the columns."""
    digits = len(str(max(entries, default=0)))
    rows = [(Text(f" {number:>{digits}})", "bold"), entry) for number, entry in entries.items()]
    cells = [Text(" ").join(row) for row in rows]
    for height in range(1, len(cells)):
        lines = grid([cells[row::height] for row in range(height)], gap=2)
        if max(line.cell_len for line in lines) < width:
            return lines
    return labelled(rows, width, gap=1)
