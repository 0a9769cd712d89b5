"""From sitting down to getting up, through any rematches, with the seat kept safe on disk."""

import asyncio
import shlex
from collections.abc import Sequence

from client_cli.connection import Connection
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, Dialling, ask
from client_cli.seats import SavedSeat, new_token, saved_seats
from client_cli.table.answering import answer_lines
from client_cli.table.narrator import Narrator
from client_cli.table.sitting import AWAITED, Sitting
from client_cli.terminal import Terminal
from client_cli.words import local_language
from protocol.client_messages import Peek
from protocol.errors import Refused
from protocol.server_messages import TableInfo
from protocol.text import name_key

_NEVER_SENT = ("unknown_host", "unreachable", "certificate", "not_ladri", "busy")


class Visit:
    def __init__(
        self, terminal: Terminal, dialling: Dialling, addresses: Sequence[str] = ()
    ) -> None:
        self._terminal, self._dialling, self._addresses = terminal, dialling, addresses

    async def watch(self, invite: Invite) -> None:
        async with await Connection.watch(invite, ssl=self._dialling.ssl) as connection:
            await self._stay(Sitting(connection, Narrator(self._terminal, connection, None)))

    async def join(self, invite: Invite, name: str, ca: str | None, insist: bool) -> None:
        """Return to our seat if it stands empty. Unless we insist, a taken name gets a number."""
        peek: Peek = {"type": "peek", "table": invite.code}
        table: TableInfo = await ask(invite, peek, "table_info", self._dialling)
        present = {name_key(p["name"]): p["connected"] for p in table["players"]}
        ours = {
            name_key(seat.name): seat
            for seat in saved_seats()[0]
            # A token goes only to the server that it came from.
            if seat.invite in map(str, invite._candidates()) and not seat.own_server
        }
        for each in [name] if insist else [name, *(f"{name} {n}" for n in range(2, 6))]:
            key = name_key(each)
            if key in ours and present.get(key) is False:
                await self.play(ours[key], Invite.parse(ours[key].invite), returning=True)
                return
            if key not in present:
                break
        await self.play(SavedSeat("", each, new_token(), ca=ca), invite)

    async def play(self, seat: SavedSeat, invite: Invite, returning: bool = False) -> None:
        rematch = missing = False
        try:
            while code := await self._play_one(seat, invite, returning, rematch):
                invite, returning, rematch = Invite.parse(seat.invite).at(code), False, True
                seat = SavedSeat("", seat.name, new_token(), None, seat.own_server, seat.ca)
        except Refused as refused:
            # Another game may be answering at that address for now, and the table come back.
            missing = refused.code == "no_such_table"
            if refused.code == "bad_token" or (missing and seat.own_server):
                seat.forget()
            raise
        finally:
            self._say_how_to_return(seat, "left.kept_in_case" if missing else "left.kept")

    async def _play_one(
        self, seat: SavedSeat, invite: Invite, returning: bool, rematch: bool
    ) -> str | None:
        """The code of the rematch, if there is to be one."""
        if not returning:
            seat.invite = str(invite)
            seat.save()  # before the server hears of the token, so that no seat is ours unsaved
        async with await self._sit(seat, invite, returning) as connection:
            bots = seat.new_table.bots if seat.new_table else []
            seat.invite, seat.new_table = str(connection.invite), None
            seat.commitment = seat.commitment or connection.commitment
            seat.randomness = seat.randomness if returning else connection.randomness
            seat.save()
            for level in bots:
                await connection.send({"type": "add_bot", "id": AWAITED, "level": level})
            narrator = Narrator(self._terminal, connection, seat, self._addresses, rematch)
            sitting = Sitting(connection, narrator, expected=1 + len(bots))
            try:
                await self._stay(sitting)
            finally:
                narrator.bookmark()
        if sitting.rematch:
            narrator.finished()
        return sitting.rematch

    async def _sit(self, seat: SavedSeat, invite: Invite, returning: bool) -> Connection:
        ssl = self._dialling.ssl
        try:
            if table := seat.new_table:
                return await Connection.create(
                    invite,
                    seat.name,
                    table.seats,
                    public=table.public,
                    clock_seconds=table.clock_seconds,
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

    async def _stay(self, sitting: Sitting) -> None:
        # A spectator in a pipe has nothing to say, and stays until the scores.
        mute = sitting.scene.me is None and self._terminal.scripted
        async with self._terminal.listening():
            keyboard = sitting.asked.wait() if mute else answer_lines(sitting)
            work = (sitting.listen(), sitting.ended.wait(), keyboard)
            tasks = [asyncio.create_task(each) for each in work]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()

    def _say_how_to_return(self, seat: SavedSeat, key: str) -> None:
        if not seat.path.exists():
            return
        others = [other for other in saved_seats()[0] if other.token != seat.token]
        command = ["ladri", "resume", *([seat.code] if others and seat.code else [])]
        if any(other.code == seat.code for other in others):
            command += ["--name", seat.name]
        words = self._terminal.words
        if words.language != local_language():
            command += ["--lang", words.language]
        self._terminal.say(words(key, command=shlex.join(command)))
