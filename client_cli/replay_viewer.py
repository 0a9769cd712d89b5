"""Picking a finished game, and stepping through it."""

from rich.text import Text

from client_cli.choosing.typed import keywords
from client_cli.drawing.board import draw_board
from client_cli.drawing.listings import list_scores
from client_cli.drawing.naming import Naming
from client_cli.drawing.story import tell, tell_ending
from client_cli.failures import UserError, explain
from client_cli.replay_file import kept_replays, read_replay
from client_cli.stored import Unreadable, modified
from client_cli.terminal import Prompt, Terminal
from protocol.replay import Replay
from protocol.server_messages import Position
from protocol.views import Outcome

_COMMANDS = ("next", "round", "back", "end", "quit")
_MOST_OFFERED = 15


async def pick_replay(terminal: Terminal) -> Replay | None:
    """One of the games that were kept. None at the end of input."""
    words, paths = terminal.words, kept_replays()
    replays, entries = [], []
    for path in paths[:_MOST_OFFERED]:
        try:
            replay = read_replay(path)
        except Unreadable as problem:
            terminal.say(explain(words, problem))
            continue
        listed = list_scores(replay["players"], replay["result"])
        replays.append(replay)
        entries.append(words("replay.kept", when=modified(path), scores=listed))
    if not replays:
        raise UserError(words("replay.none"))
    if len(paths) > _MOST_OFFERED:
        terminal.say(words("replay.older", folder=paths[0].parent))
    index = await terminal.choose(words("resume.which"), entries)
    return None if index is None else replays[index]


async def step_through(
    terminal: Terminal, naming: Naming, steps: list[Position], result: Outcome, round_: int = 1
) -> None:
    """Show a replay as the person asks. If input or output is a pipe, show it all by rounds."""
    words, last = terminal.words, len(steps) - 1

    def show(start: int, end: int) -> None:
        story = tell(naming, [event for step in steps[start : end + 1] for event in step["events"]])
        if end == last:
            shown = steps[end]["view"]["shown"]
            terminal.say(*story, *tell_ending(naming, shown, result, terminal.width))
        else:
            terminal.say(Text(), *story, *draw_board(naming, steps[end], terminal.width))

    def start_of(round_: int) -> int:
        return next((i for i in range(last) if steps[i]["view"]["round"] >= round_), last)

    def next_round(at: int) -> int:
        return start_of(steps[at]["view"]["round"] + 1)

    show(at := start_of(round_), at)
    if not terminal.interactive:
        while at < last:
            show(at + 1, at := next_round(at))
        return
    async with terminal.listening():
        while True:
            entries = {number: words(f"step.{name}") for number, name in enumerate(_COMMANDS, 1)}
            title = words("replay.position", at=at, last=last, rounds=steps[last]["view"]["round"])
            terminal.ask(prompt := Prompt(title, entries))
            if (line := await terminal.read()) is None:
                return
            numbers = {str(number): [name] for number, name in enumerate(_COMMANDS, 1)}
            word, *rest = line.text.split() or ["1"]
            match numbers.get(word) or keywords(words, "step", _COMMANDS, word):
                case ["round"] if rest and rest[0].isdecimal():
                    show(at := start_of(int(rest[0][:9])), at)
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
                    terminal.say(prompt.wrong_number(words))
