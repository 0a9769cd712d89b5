"""All that changes while someone is at a table. The controller changes it; the rest read it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.invite import Invite
from client_cli.terminal import Prompt
from protocol.events import Event
from protocol.server_messages import RematchStatus, Roster, Sitter, State

Pick = Callable[[], Awaitable[None] | None]


class Mode(Enum):
    ARRIVING = auto()  # nothing has been shown yet
    WAITING = auto()  # for the other players
    CHOOSING = auto()  # a menu is on show
    PAUSED = auto()  # for Enter, before more is drawn
    SENDING = auto()  # we wait for the answer to a move or a request
    ASKING_REMATCH = auto()  # the same, and the answer takes us to the next table
    DONE = auto()  # final


MENU_MODES = (Mode.CHOOSING, Mode.PAUSED)
SETTLED_MODES = (Mode.WAITING, *MENU_MODES)


@dataclass
class ClientState:
    roster: Roster
    game: State | None = None
    events: list[Event] = field(default_factory=list)
    moved_at: float = 0  # when `game` came; this and `offline_since` are by time.monotonic
    offline_since: float | None = None
    scores_shown: bool = False
    missed_the_end: set[str] = field(default_factory=set)  # those away since before the scores
    rematch: RematchStatus | None = None
    next_table: Invite | None = None  # where to go once we are done here

    mode: Mode = Mode.ARRIVING
    prompt: Prompt = field(default_factory=lambda: Prompt(Text(), announce=False))
    picks: dict[int, Pick] = field(default_factory=dict)  # what each number of the menu does
    trail: list[Choice] = field(default_factory=list)  # this move's questions; the last is asked
    hint: Text | None = None
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def phase(self) -> str:
        return "lobby" if self.game is None else "over" if self.game["result"] else "playing"

    @property
    def to_act(self) -> Sitter | None:
        seat = self.game["view"]["to_act"] if self.game else None
        return next((sitter for sitter in self.roster["players"] if sitter["seat"] == seat), None)

    def enter(self, mode: Mode) -> None:
        if self.mode is not Mode.DONE:
            self.mode = mode
            self._changed.set()

    async def until(self, *modes: Mode) -> None:
        while self.mode not in modes:
            self._changed.clear()
            await self._changed.wait()
