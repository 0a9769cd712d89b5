"""A game on the host's machine. It goes on for the guests after the host has left it."""

import asyncio
from contextlib import suppress

from rich.text import Text

from client_cli.connection import Connection
from client_cli.drawing.company import is_person
from client_cli.failures import explain
from client_cli.invite import Invite, command_line
from client_cli.link import ConnectionFailed
from client_cli.replay_file import fetch_replay, keep_replay
from client_cli.seats import OwnServer, Progress, SavedSeat, saved_seats
from client_cli.table.stay import Setup
from client_cli.terminal_client import TerminalClient
from protocol.errors import Refused
from protocol.server_messages import Roster
from server.gateway.server import Server

ABSENT_GUEST_WAIT = 60.0
_POLL = 0.2
_BETWEEN_SAVES = 1.0


class HostedGame:
    """Plays the host's seat, and also watches the table to know who still needs the server."""

    def __init__(self, setup: Setup, server: Server, seat: SavedSeat, own: OwnServer) -> None:
        self._server, self._seat, self._own = server, seat, own
        self._words, self._say = setup.terminal.words, setup.terminal.say
        self._client = TerminalClient(setup)
        setup.on_seated, setup.new_token = self._watch, server.handlers.new_token
        self._watching: asyncio.Task[None] | None = None
        self._roster: Roster | None = None  # of the latest game that has begun, or the first lobby
        # Saved once the host's own seat is gone, so that `ladri resume` still finds the database.
        self._placeholder = SavedSeat(seat.invite, seat.name, "", own_server=own)

    async def run(self, invite: Invite, returning: bool) -> None:
        if returning and invite.code:
            self._watch(invite)
        keeping = asyncio.create_task(self._keep_against_a_crash())
        try:
            try:
                await self._client.play(self._seat, invite, returning)
                if self._saved_seats():
                    self._say(self._words("left.guests_wait"))
                    return
            except (ConnectionFailed, Refused) as problem:
                if self._watching is None:
                    raise
                self._say(explain(self._words, problem))
            await self._serve_guests()
        finally:
            keeping.cancel()
            self._keep_if_needed()
            if self._watching:
                self._watching.cancel()
                await asyncio.wait([self._watching])

    def _watch(self, invite: Invite) -> None:
        if self._watching is None:
            self._placeholder.invite = str(invite)
            self._watching = asyncio.create_task(self._follow(invite))

    async def _follow(self, invite: Invite) -> None:
        with suppress(ConnectionFailed, Refused):  # the host's own client reports these
            while True:
                async with await Connection.watch(invite) as table:
                    if not (rematch := await self._follow_game(table)):
                        return
                self._placeholder.forget()
                self._placeholder.invite = str(invite := invite.at(rematch))

    async def _follow_game(self, table: Connection) -> str | None:
        """Note who has seen the result, and keep the replay. Returns any rematch that begins."""
        async for message in table:
            if message["type"] == "roster":
                self._roster = message
                here = {each["name"] for each in message["players"] if each["connected"]}
                self._own.told = sorted({*self._own.told, *here}) if self._is_over() else []
            elif message["type"] == "state" and message["result"]:
                keep_replay(await fetch_replay(table.invite))
            elif message["type"] == "rematch_status" and message["status"] == "started":
                return message["table"]
        return None

    async def _serve_guests(self) -> None:
        """Guests may be playing on, reading the scores, or yet to come back for them."""
        words, said, waited = self._words, Text(), 0.0
        while waited < ABSENT_GUEST_WAIT:
            await asyncio.sleep(_POLL)  # the host's own connection takes a moment to go
            if self._guests_are_playing() or self._server.connections > 1:  # 1 is our spectator
                notice, waited = words("left.guests_remain"), 0
            elif absent := self._yet_to_see_result():
                time = words.time(ABSENT_GUEST_WAIT)
                notice = words("left.guests_away", names=words.series(absent), time=time)
                waited += _POLL
            else:
                return
            if notice != said:
                self._keep_if_needed()
                self._say(said := notice)
        command = command_line("ladri", "resume", self._placeholder.code)
        self._say(words("left.guests_missed", command=command))

    def _guests_are_playing(self) -> bool:
        """Whether a game is under way that anyone but the server's own bots still plays."""
        if self._roster is None or self._roster["phase"] != "playing":
            return False
        return not all(each["bot"] or each["resigned"] for each in self._roster["players"])

    def _is_over(self) -> bool:
        return self._roster is not None and self._roster["phase"] == "over"

    def _yet_to_see_result(self) -> list[str]:
        """The people who were away at the end, and have not been back."""
        players = self._roster["players"] if self._roster and self._is_over() else []
        return [p["name"] for p in players if is_person(p) and p["name"] not in self._own.told]

    async def _keep_against_a_crash(self) -> None:
        """The client deletes the host's own seat at several moments, as when they resign."""
        while True:
            await asyncio.sleep(_BETWEEN_SAVES)
            if not self._saved_seats():
                self._keep_if_needed()

    def _keep_if_needed(self) -> None:
        """Keep a seat saved for `ladri resume` while a guest has a game or result to return to."""
        if self._roster is None:
            return
        if not (self._guests_are_playing() or self._yet_to_see_result()):
            self._placeholder.forget()
        elif not any(seat.token for seat in self._saved_seats()):
            guests = [p["name"] for p in self._roster["players"] if p["name"] != self._seat.name]
            self._placeholder.progress = Progress(guests, self._roster["phase"])
            with suppress(OSError):  # the client has already warned that seats cannot be saved
                self._placeholder.save()

    def _saved_seats(self) -> list[SavedSeat]:
        return [s for s in saved_seats()[0] if s.own_server and s.own_server.game == self._own.game]
