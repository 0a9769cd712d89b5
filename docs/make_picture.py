"""Draw game.svg: the real client, in a real terminal, in the middle of a real game.

    python docs/make_picture.py

A bot plays our seat until a rival has just stolen something. Then `ladri resume` takes the seat
over in a pseudo-terminal, and its screen is copied cell by cell. Needs the `dev` extra, on POSIX.
"""

import asyncio
import os
import sys
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path
from random import Random

import pexpect
import pyte

from client_cli import Connection
from client_cli.seats import SavedSeat, note_game_played
from server.bots.levels import LEVELS
from server.bots.sight import Sight
from server.gateway.server import running
from server.gateway.settings import Settings

COLUMNS, ROWS = 80, 24
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 16
PAPER, INK = "#1d2026", "#dcdfe4"
PALETTE = {
    "black": "#16181d",
    "red": "#d9534f",
    "green": "#6cbf6c",
    "brown": "#e5c07b",
    "magenta": "#d48be0",
    "cyan": "#5cc4d1",
    "brightwhite": "#ffffff",
}


async def play_until_a_theft(url: str) -> SavedSeat | None:
    """Our seat, at a turn of ours that is worth a picture. None if this game had none."""
    rng, history, last_step = Random(), [], 0
    async with await Connection.create(url, "Anna", 4, deck="quick") as table:
        for _ in range(3):
            await table.send({"type": "add_bot"})
        async for state in table:
            if state["type"] != "state":
                continue
            history += state["events"]
            if state["result"]:
                break
            if not state["offers"]:
                continue
            news = {event["kind"] for event in history if event["step"] > last_step}
            view = state["view"]
            if (
                {"safe_opened", "stole"} <= news
                and not view["theft"]
                and any(safe["failed"][1:] for each in view["players"] for safe in each["safes"])
            ):
                return SavedSeat(str(table.invite), "Anna", table.token, step=last_step)
            last_step = state["step"]
            sight = Sight(table.cards, table.seat, view, state["offers"], history)
            await table.act(last_step, LEVELS["normal"](sight, rng))
    return None


def photograph() -> pyte.Screen:
    screen = pyte.Screen(COLUMNS, ROWS)
    stream = pyte.ByteStream(screen)
    arguments = ["-m", "ladri", "resume", "--lang", "en"]
    with pexpect.spawn(sys.executable, arguments, dimensions=(ROWS, COLUMNS)) as client:
        while "Your move" not in screen.display[screen.cursor.y]:
            stream.feed(client.read_nonblocking(65536, timeout=30))
            if "Press Enter" in screen.display[screen.cursor.y]:
                client.send("\r")
    return screen


def as_svg(screen: pyte.Screen) -> str:
    greeting = [row for row, line in enumerate(screen.display) if "The latest moves" in line]
    rows, shapes = range(max(greeting, default=-1) + 1, screen.cursor.y + 1), []
    for row in rows:
        y = MARGIN + (row - rows.start) * CELL_HEIGHT
        cells = [(column, screen.buffer[row][column]) for column in range(COLUMNS)]
        for (fg, bg, bold), run in groupby(cells, lambda c: (c[1].fg, c[1].bg, c[1].bold)):
            inked = [(MARGIN + x * CELL_WIDTH, cell.data) for x, cell in run if cell.data != " "]
            if not inked:
                continue
            if bg in PALETTE:
                left, right = inked[0][0] - 1, inked[-1][0] + CELL_WIDTH + 1
                shapes.append(
                    f'<rect x="{left}" y="{y + 1}" width="{right - left}" '
                    f'height="{CELL_HEIGHT - 2}" rx="2" fill="{PALETTE[bg]}"/>'
                )
            # Each character is placed by itself, so that the columns hold in any font.
            places = " ".join(str(x) for x, _ in inked)
            text = escape("".join(char for _, char in inked))
            weight = ' font-weight="bold"' if bold else ""
            fill = PALETTE.get(fg, INK)
            shapes.append(f'<text x="{places}" y="{y + 14}" fill="{fill}"{weight}>{text}</text>')
    width = COLUMNS * CELL_WIDTH + 2 * MARGIN
    height = len(rows) * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="15" '
            'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
            "<title>A game of ladri for four, in a terminal</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>',
            *shapes,
            "</svg>\n",
        ]
    )


async def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_STATE_HOME=home, TERM="xterm", PYTHONUTF8="1", NO_COLOR="")
        settings = Settings(db=f"{home}/game.db", host="127.0.0.1", port=0, bot_delay=0)
        async with running(settings) as server:
            for _ in range(50):
                if seat := await play_until_a_theft(server.url):
                    break
            else:
                sys.exit("Fifty games went by without a theft to show.")
            seat.save()
            note_game_played()
            screen = await asyncio.to_thread(photograph)
    Path(__file__).with_name("game.svg").write_text(as_svg(screen), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
