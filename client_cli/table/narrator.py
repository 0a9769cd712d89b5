"""Tells the person what the server says, and remembers how far they have read."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from rich.text import Text

from client_cli.connection import Connection
from client_cli.drawing.board import draw_board
from client_cli.drawing.company import list_company, tell_changes
from client_cli.drawing.scene import Scene
from client_cli.drawing.story import tell, tell_ending
from client_cli.invite import Invite
from client_cli.seats import SavedSeat, is_newcomer, note_game_played
from client_cli.table.deal_check import check_deal
from client_cli.terminal import Terminal
from protocol.events import Event
from protocol.server_messages import Chat, Joined, Roster, State
from protocol.views import Result

_RECAP = 8  # steps of history for someone who arrives, or returns, long after


class Narrator:
    def __init__(
        self,
        terminal: Terminal,
        connection: Connection,
        saved: SavedSeat | None,
        addresses: Sequence[str] = (),
        rematch: bool = False,
    ) -> None:
        """`addresses` are this machine's, if the server is our own and others can reach it."""
        self.terminal, self.words, self.saved = terminal, terminal.words, saved
        self.scene = Scene(self.words, connection.cards, me=connection.seat)
        self.roster = connection.roster
        self.state: State | None = None
        self.newcomer = saved is not None and is_newcomer()
        self.introduced = self.concluded = False
        self._invite, self._addresses = connection.invite, addresses
        self._commitment = saved.commitment if saved else connection.commitment
        self._events: list[Event] = []
        self._contributed: list[bool] = []
        self._rematch = rematch

    def joined(self, joined: Joined) -> None:
        with suppress(ValueError):
            self._invite = Invite.parse(joined["invite"] or self._invite)

    def company(self, roster: Roster, quietly: bool) -> None:
        if self.introduced and not quietly:
            self.terminal.say(*tell_changes(self.words, self.roster, roster, self.scene.me))
        self.roster = roster
        self.scene.names = {sitter["seat"]: sitter["name"] for sitter in roster["players"]}

    def introduce(self, lobby: bool) -> None:
        self.introduced = True
        self.terminal.say(list_company(self.words, self.roster))
        if lobby and self.saved and not self._rematch:
            self.invitation()

    def invitation(self) -> None:
        words, port = self.words, urlsplit(self._invite.server).port
        ours = [replace(self._invite, server=f"ws://{host}:{port}") for host in self._addresses]
        invite = ours[0] if ours else self._invite
        self.terminal.say(words("lobby.friends_run"))
        self.terminal.say(words("lobby.command", invite=shlex.quote(str(invite))), verbatim=True)
        self.terminal.say(words("lobby.friends_open"))
        self.terminal.say(words("lobby.link", link=invite.link), verbatim=True)
        if others := self._addresses[1:]:
            self.terminal.say(words("lobby.other_addresses", addresses=words.series(others)))
        if urlsplit(invite.server).hostname in ("127.0.0.1", "localhost", "::1"):
            self.terminal.say(words("lobby.local_only"))

    def chat(self, chat: Chat) -> None:
        name = Text.assemble(self.words("word.as_is", word=chat["name"]), style="bold")
        self.terminal.say(self.words("company.chat", name=name, text=chat["text"]))

    def moved(self, state: State) -> None:
        first, self.state, self.scene.me = self.state is None, state, state["seat"]
        self._events += state["events"]
        events = state["events"]
        if first:
            self._contributed = [sitter["contributed"] for sitter in self.roster["players"]]
        if first and self.newcomer:
            self.terminal.say(self.words("hint.welcome"))
        if first and state["step"]:
            seen = self.saved.step if self.saved else None
            # Someone who missed nothing is still reminded of the last move.
            since = state["step"] - _RECAP if seen is None else min(seen, state["step"] - 1)
            events = [event for event in events if event["step"] > since]
            self.terminal.say(self.words("company.recap"))
        self.terminal.say(*tell(self.scene, events))
        if self.saved:
            self.saved.step = state["step"]

    def board(self) -> list[Text]:
        if self.state is None:
            return [list_company(self.words, self.roster)]
        view, company = self.state["view"], self.roster["players"]
        return draw_board(self.scene, view, self.terminal.width, company)

    def ending(self, state: State, result: Result) -> list[Text]:
        me, given = self.scene.me, self.saved.randomness if self.saved else None
        share = (me, given) if me is not None and given else None
        deal, cards = result["deal"], self.scene.cards
        verdict = check_deal(deal, cards, self._events, self._commitment, share, self._contributed)
        lines = tell_ending(self.scene, state["view"]["shown"], result, self.terminal.width)
        return [*lines, self.words(f"deal.{verdict}")]

    def bookmark(self) -> None:
        """Note how far the story has got. The token is on disk already, so this may fail."""
        with suppress(OSError):
            if self.saved and self.saved.path.exists():
                self.saved.save()

    def finished(self) -> None:
        """The scores have been shown: there is nothing left to come back to."""
        self.concluded = True
        if self.saved:
            self.saved.forget()
            note_game_played()
