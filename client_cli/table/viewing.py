"""Stepping through a finished game."""

import sys
from typing import NamedTuple

from rich.text import Text

from client_cli.choosing.typed import keywords
from client_cli.drawing.board import draw_board
from client_cli.drawing.scene import Scene
from client_cli.drawing.story import tell, tell_ending
from client_cli.terminal import Prompt, Terminal
from protocol.events import Event
from protocol.replay import Replay
from protocol.views import View

_STEPS = ("next", "round", "back", "end", "quit")


class Frame(NamedTuple):
    """The game after one step, and what happened in it."""

    view: View
    events: list[Event]


async def step_through(
    terminal: Terminal, replay: Replay, seat: int | None, frames: list[Frame]
) -> None:
    """With a pipe at either end, tell the whole game, with the table after each round."""
    words, last = terminal.words, len(frames) - 1
    scene = Scene(words, replay["cards"], dict(enumerate(replay["players"])), seat)

    def show(start: int, end: int) -> None:
        view = frames[end].view
        story = tell(scene, [event for frame in frames[start : end + 1] for event in frame.events])
        if end == last:
            terminal.say(
                *story, *tell_ending(scene, view["shown"], replay["result"], terminal.width)
            )
        else:
            terminal.say(Text(), *story, *draw_board(scene, view, terminal.width))

    def next_round(at: int) -> int:
        now = frames[at].view["round"]
        return next((i for i in range(at, last) if frames[i].view["round"] > now), last)

    at = 0
    show(0, 0)
    if terminal.scripted or not sys.stdout.isatty():
        while at < last:
            show(at + 1, at := next_round(at))
        return
    async with terminal.listening():
        while True:
            entries = [words(f"step.{name}") for name in _STEPS]
            terminal.ask(Prompt(words("replay.position", at=at, last=last), entries))
            if (line := await terminal.read()) is None:
                return
            numbers = {str(number): [name] for number, name in enumerate(_STEPS, 1)}
            match numbers.get(line.text or "1") or keywords(words, "step", _STEPS, line.text):
                case ["next" | "round" | "end"] if at == last:
                    terminal.say(words("replay.over"))
                case ["next"]:
                    show(at := at + 1, at)
                case ["round"]:
                    show(at + 1, at := next_round(at))
                case ["back"]:
                    show(at := max(at - 1, 0), at)
                case ["end"]:
                    show(at := last, last)
                case ["quit"]:
                    return
                case _:
                    terminal.say(words("mistake.number", n=len(_STEPS)))
