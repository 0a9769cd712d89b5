"""From taking a seat to getting up, through any rematches, with the seat kept safe on disk."""

import asyncio
from dataclasses import replace
from urllib.parse import urlsplit

from client_cli.connection import Connection
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, ask
from client_cli.seats import SavedSeat, new_token, saved_seats
from client_cli.shell import command_line
from client_cli.table.client_state import MENU_MODES, ClientState, Mode
from client_cli.table.controller import AWAITED, ClientSetup, TableController
from client_cli.table.input_lines import follow_keyboard
from client_cli.words import local_language
from protocol.client_messages import Peek
from protocol.errors import Refused
from protocol.server_messages import TableInfo
from protocol.text import name_key

_NEVER_SENT = ("unknown_host", "unreachable", "proxy", "certificate", "not_ladri", "busy")


class TerminalClient:
    def __init__(self, setup: ClientSetup) -> None:
        self.last: ClientState | None = None  # of the latest table
        self._setup, self._terminal, self._words = setup, setup.terminal, setup.terminal.words
        self._warned = False

    async def watch(self, invite: Invite | None) -> None:
        while invite:
            async with await Connection.watch(invite, ssl=self._setup.ssl) as connection:
                invite = await self._stay(TableController(self._setup, connection, None))

    async def join(self, invite: Invite, name: str, insist: bool) -> None:
        """Return to our seat if it stands empty. Unless we insist, a taken name gets a number."""
        peek: Peek = {"type": "peek", "table": invite.code}
        table: TableInfo = await ask(invite, peek, "table_info", self._setup.ssl)
        present = {name_key(p["name"]): p["connected"] for p in table["players"]}
        ours = [seat for seat in saved_seats()[0] if not seat.own_server]
        for each in [name] if insist else [name, *(f"{name} {n}" for n in range(2, 6))]:
            if (key := name_key(each)) not in present:
                break
            for seat in [] if present[key] else [s for s in ours if name_key(s.name) == key]:
                # A token goes only to the server that it came from, unless the person says so.
                if seat.invite in map(str, invite._candidates()):
                    return await self.play(seat, Invite.parse(seat.invite), returning=True)
                if await self._has_moved(seat, table):
                    return await self.play(seat, invite, returning=True)
        return await self.play(SavedSeat("", each, new_token(), ca=self._setup.ca), invite)

    async def take_over(self, invite: Invite, token: str) -> None:
        """Go to the seat of a seat link."""
        known = [seat for seat in saved_seats()[0] if seat.token == token]
        seat = known[0] if known else SavedSeat(str(invite), "", token, ca=self._setup.ca)
        await self.play(seat, invite, returning=True)

    async def play(self, seat: SavedSeat, invite: Invite, returning: bool = False) -> None:
        parting, self._setup.chat.muted = "left.kept", seat.muted
        try:
            connection = await self._connect(seat, invite, returning)
            while True:
                invite = connection.invite
                # The old table is left only once we have a seat at the next.
                async with connection:
                    if (onward := await self._play_one(seat, connection)) is None:
                        return
                    moved = onward.code == seat.code
                    if not moved:
                        seat.forget()
                        seat = seat.for_rematch()
                        self._setup.invitation = replace(self._setup.invitation, moved=False)
                    connection = await self._connect(seat, invite := onward, returning=moved)
        except Refused as refused:
            # Another game may be answering at that address for now, and the table come back.
            missing = refused.code == "no_such_table"
            parting = "left.kept_in_case" if missing else parting
            # Nor can a new address that we were only trying take the seat away.
            lost = refused.code == "bad_token" and invite.server == Invite.parse(seat.invite).server
            if lost or (seat.own_server and (missing or refused.code == "bad_token")):
                seat.forget()
            raise
        except ConnectionFailed as failure:
            if failure.reason in ("unknown_host", "unreachable", "not_ladri", "busy"):
                parting = "left.kept_in_case"
            raise
        finally:
            self._say_how_to_return(seat, parting)

    async def _has_moved(self, seat: SavedSeat, table: TableInfo) -> bool:
        """Anyone who has the invite could copy the commitment, so a match is only cause to ask."""
        if (seat.code, seat.commitment) != (table["table"], table["commitment"]):
            return False
        words, old = self._words, urlsplit(seat.invite).netloc
        self._terminal.say(words("resume.elsewhere", name=seat.name, where=old))
        answers = [words("parting.not_moved"), words("parting.moved")]
        return await self._terminal.choose(words("ask.moved"), answers, by_word=True) == 1

    async def _play_one(self, seat: SavedSeat, connection: Connection) -> Invite | None:
        bots = seat.new_table.bots if seat.new_table else []
        names = {player["seat"]: player["name"] for player in connection.roster["players"]}
        seat.invite, seat.new_table = str(connection.invite), None
        seat.name = seat.name or names.get(connection.seat or 0, "")
        seat.commitment = seat.commitment or connection.commitment
        seat.randomness = seat.randomness or connection.randomness
        self._save(seat)
        for level in bots:
            await connection.send({"type": "add_bot", "id": AWAITED, "level": level})
        table = TableController(self._setup, connection, seat, len(bots))
        try:
            return await self._stay(table)
        finally:
            table.bookmark()

    async def _connect(self, seat: SavedSeat, invite: Invite, returning: bool) -> Connection:
        ssl = self._setup.ssl
        if not returning:
            seat.invite = str(invite)
            self._save(seat)  # before the server hears of the token, so no seat is ours unsaved
        try:
            if table := seat.new_table:
                return await Connection.create(
                    invite,
                    seat.name,
                    table.seats,
                    public=table.public,
                    clock_seconds=table.clock_seconds,
                    stand_ins=table.stand_ins,
                    token=seat.token,
                    ssl=ssl,
                )
            if returning:
                return await Connection.resume(invite, seat.token, ssl=ssl)
            return await Connection.join(invite, seat.name, token=seat.token, ssl=ssl)
        except (ConnectionFailed, Refused) as problem:
            if not returning and (isinstance(problem, Refused) or problem.reason in _NEVER_SENT):
                seat.forget()
            raise

    def _save(self, seat: SavedSeat) -> None:
        try:
            seat.save()
        except OSError as problem:
            if not self._warned:
                folder = seat.path.parent
                self._terminal.say(self._words("left.unsaved", path=folder, why=problem.strerror))
            self._warned = True

    async def _stay(self, table: TableController) -> Invite | None:
        """Until we are done at this table. Returns where to go next, if anywhere."""
        self.last = state = table.state
        # A spectator in a pipe has nothing to say, and stays until the scores.
        silent = table.seat is None and self._terminal.scripted
        async with self._terminal.listening():
            keyboard = state.until(*MENU_MODES) if silent else follow_keyboard(table)
            work = (table.follow_server(), table.keep_time(), state.until(Mode.DONE), keyboard)
            tasks = [asyncio.create_task(each) for each in work]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()
        return state.next_table

    def _say_how_to_return(self, seat: SavedSeat, key: str) -> None:
        if not seat.is_saved:
            return
        others = [other for other in saved_seats()[0] if other.token != seat.token]
        command = ["ladri", "resume", *([seat.code] if others and seat.code else [])]
        if any(other.code == seat.code for other in others):
            command += ["--name", seat.name]
        if self._words.language != local_language():
            command += ["--lang", self._words.language]
        self._terminal.say(self._words(key, command=command_line(*command)))
