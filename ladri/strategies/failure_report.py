"""What to tell a programmer whose entrant has failed."""

from ladri.local.position_text import position_lines
from ladri.processes.escaping import escaped
from ladri.strategies.entrant import EntrantFailed
from protocol.server_messages import State

_WIDTH = 600


def illegal_move(action: object, reason: str) -> EntrantFailed:
    return EntrantFailed("made an illegal move", [f"{action!r:.{_WIDTH}}", reason])


def failure_report(name: str, problem: EntrantFailed, state: State | None) -> str:
    """With the position, if it had been given one."""
    lines = [f"{name} {problem}.", *(f"  {line}" for line in problem.output)]
    if state:
        lines += position_lines(state)
    return "\n".join(map(escaped, lines))
