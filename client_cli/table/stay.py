"""One stay at one table: all that changes during it, and the ways to send and to ask."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from ssl import SSLContext

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.connection import Connection, Options
from client_cli.drawing.board import draw_board
from client_cli.drawing.company import list_company
from client_cli.drawing.naming import Naming
from client_cli.invite import Invite
from client_cli.players import Player
from client_cli.seats import Progress, SavedSeat
from client_cli.table.invitation import Invitation
from client_cli.terminal import Prompt, Terminal
from protocol.client_messages import ClientMessage
from protocol.events import Event
from protocol.replay import Replay
from protocol.server_messages import ChatLine, RematchStatus, Sitter, State

Pick = Callable[[], Awaitable[None] | None]

AWAITED = 1
"""The `id` of a request that we wait on, to tell its error from, say, a chat line's."""


class Mode(Enum):
    ARRIVING = auto()  # nothing has been shown yet
    WAITING = auto()  # for the other players
    CHOOSING = auto()  # a menu is on show
    CONFIRMING = auto()  # a yes or no is on show, and stays there while the game goes on
    PAUSED = auto()  # for Enter, before more is drawn
    SENDING = auto()  # we wait for the answer to a move or a request
    DONE = auto()  # the stay is over, and the mode never changes again


MENU_MODES = (Mode.CHOOSING, Mode.CONFIRMING, Mode.PAUSED)


@dataclass
class Setup:
    """What stays the same from one table to its rematch."""

    terminal: Terminal
    ca: str | None
    ssl: SSLContext | None
    invitation: Invitation = field(default_factory=Invitation)
    chat_shown: set[str] = field(default_factory=set)  # the `key` of each chat line that was shown
    # These two are for `ladri host`, whose server runs in this process.
    on_seated: Callable[[Invite], None] = lambda invite: None
    new_token: Callable[[str, int], Awaitable[str]] | None = None  # given a code and a seat

    @property
    def options(self) -> Options:
        return {"ssl": self.ssl, "language": self.terminal.words.language}


class Stay:
    def __init__(
        self, setup: Setup, connection: Connection, player: Player, seat: SavedSeat | None
    ) -> None:
        self.setup, self.connection, self.player, self.seat = setup, connection, player, seat
        self.terminal, self.words = setup.terminal, setup.terminal.words
        self.joined = joined = connection.joined
        self.naming = Naming(self.words, joined["cards"], joined["house_rules"], me=joined["seat"])
        self.invite = connection.invite  # the one to pass on
        with suppress(ValueError):
            self.invite = Invite.parse(joined["invite"] or self.invite)
        self.muted_names = seat.muted if seat else []

        self.roster = connection.roster
        self.game: State | None = None
        self.events: list[Event] = []
        self.offline_since: float | None = None  # by time.monotonic, as is `moved_at`
        self.moved_at = 0.0
        self.scores_shown = False
        self.replay: Replay | None = None
        self.rematch: RematchStatus | None = None
        self.next_table: Invite | None = None  # where to go once we are done here

        self.mode = Mode.ARRIVING
        self.prompt = Prompt(Text(), announce=False)
        self.picks: Mapping[int, Pick] = {}  # what each number of the menu does
        self.trail: list[Choice] = []  # this move's questions so far; the last one is being asked
        self.hint: Text | None = None
        self.awaited: ClientMessage | None = None  # the request whose answer we wait for
        self.unsent = False  # whether that request waits for the link, and can be taken back
        self._mode_changed = asyncio.Event()

    @property
    def phase(self) -> str:
        return "lobby" if self.game is None else "over" if self.game["result"] else "playing"

    @property
    def to_act(self) -> Sitter | None:
        return self.sitter(self.game["view"]["to_act"] if self.game else None)

    def sitter(self, seat: int | None) -> Sitter | None:
        return next((each for each in self.roster["players"] if each["seat"] == seat), None)

    def awaits(self, type_: str) -> bool:
        return self.awaited is not None and self.awaited["type"] == type_

    def is_muted(self, who: Sitter | ChatLine) -> bool:
        return who["player"] in self.player.muted or who["name"] in self.muted_names

    def board(self) -> list[Text]:
        if self.game is None:
            return list_company(self.words, self.roster, self.joined)
        return draw_board(self.naming, self.game, self.terminal.width, self.roster["players"])

    def ask(self, prompt: Prompt, mode: Mode, picks: Mapping[int, Pick] | None = None) -> None:
        self.prompt, self.picks = prompt, picks or {}
        if mode is not Mode.SENDING:
            self.awaited, self.unsent = None, False
        self._enter(mode)
        self.terminal.ask(prompt)

    def finish(self, next_table: Invite | None = None) -> None:
        self.next_table = next_table
        self._enter(Mode.DONE)

    async def until(self, *modes: Mode) -> None:
        while self.mode not in modes:
            self._mode_changed.clear()
            await self._mode_changed.wait()

    async def send(self, message: ClientMessage) -> None:
        """Send a message. If the link is down, say so and drop the message."""
        if self.offline_since is not None or not await self.connection.send(message):
            self.terminal.say(self.words("link.unsent"))

    async def request(self, message: ClientMessage) -> None:
        """Send a request, and ask nothing until it is answered. If offline, it is sent later."""
        self.awaited, self.unsent = message, self.offline_since is not None
        self.await_answer()
        if self.unsent:
            return
        if message["type"] == "act":
            await self.connection.act(message["step"], message["action"])
        else:
            message["id"] = AWAITED
            await self.connection.send(message)

    def await_answer(self) -> None:
        title = self.words("wait.server" if self.offline_since is None else "wait.link")
        hint = self.words("wait.unsent") if self.unsent else None
        self.ask(Prompt(title, hint=hint, announce=self.unsent), Mode.SENDING)

    def bookmark(self) -> None:
        """Save how far the game has got. A failure is ignored: the token is on disk already."""
        if (seat := self.seat) is None:
            return
        seat.randomness = seat.randomness or self.connection.randomness
        rivals = [each["name"] for each in self.roster["players"] if each["name"] != seat.name]
        seat.progress = progress = Progress(rivals, self.phase)
        if self.game and self.to_act:
            seat.step = self.game["step"]
            progress.round, progress.to_act = self.game["view"]["round"], self.to_act["name"]
        with suppress(OSError):
            if seat.is_saved:
                seat.save()

    def _enter(self, mode: Mode) -> None:
        if self.mode is not Mode.DONE:
            self.mode = mode
            self._mode_changed.set()
