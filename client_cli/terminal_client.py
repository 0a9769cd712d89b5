"""Taking a seat, saving it on disk, and playing there and at any rematches."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from client_cli.connection import Connection, room_for_deck
from client_cli.failures import UserError, explain
from client_cli.invite import Invite, command_line, command_with_invite
from client_cli.link import Answer, ConnectionFailed, greet
from client_cli.my_games import MyGames
from client_cli.players import Player, player_at
from client_cli.seats import SavedSeat, TableSetup, new_token, saved_seats
from client_cli.table.input_lines import follow_keyboard
from client_cli.table.news import News
from client_cli.table.stay import AWAITED, MENU_MODES, Mode, Setup, Stay
from client_cli.words import local_language
from protocol.client_messages import ClientMessage, Peek
from protocol.errors import Refused
from protocol.server_messages import Hello, TableInfo
from protocol.text import name_key

# The servers of `ladri play` and `ladri host` share one player key, since their ports change.
_OWN_SERVERS = (Invite("ws://localhost"), "own servers")


class TerminalClient:
    """A client for one server. `meet` must be called first, to say which server."""

    hello: Hello
    player: Player

    def __init__(self, setup: Setup) -> None:
        self.setup, self.terminal, self.words = setup, setup.terminal, setup.terminal.words
        self._warned = False

    async def meet(self, invite: Invite, own: bool = False) -> Invite:
        """Greet the server and find our key for it. Returns the invite with its scheme known."""
        invite, self.hello = await greet(invite, self.setup.ssl)
        self.player = player_at(*_OWN_SERVERS) if own else player_at(invite)
        with self.player.changing() as player:  # this also notes when the server last answered
            player.ca = self.setup.ca or player.ca
        return invite

    async def ask(self, invite: Invite, request: ClientMessage) -> Any:
        return await Connection.ask(invite, request, **self.setup.options)

    async def my_games(self) -> MyGames:
        mine, server = MyGames(), Invite(self.player.server)
        mine.add(
            self.player, await self.ask(server, {"type": "list_games", "key": self.player.key})
        )
        return mine

    async def with_password(self, attempt: Callable[[str | None], Awaitable[Answer]]) -> Answer:
        """Do something that needs the password, if the server has one. A right one is saved."""
        if not self.hello.get("password"):
            return await attempt(None)
        password, asked = self.player.password, False
        if not password:
            self.terminal.say(self.words("player.password"))
        while True:
            # A pipe gets one try, since its further lines are moves and not passwords.
            if not password and not (asked and self.terminal.scripted):
                password, asked = await self.terminal.read_secret(self.words("ask.password")), True
            if not password:
                raise UserError(self.words("start.no_password"))
            try:
                answer = await attempt(password)
            except Refused as refused:
                if refused.code != "bad_password":
                    raise
                self.terminal.say(explain(self.words, refused))
                password = None
                continue
            with self.player.changing() as player:
                player.password = password
            return answer

    async def watch(self, invite: Invite) -> None:
        invite = await self.meet(invite)
        table: Invite | None = invite
        if latest := (await self._peek(invite)).get("latest"):
            command = command_with_invite("watch", invite.at(latest), self.setup.ca)
            self.terminal.say(self.words("start.played_on", command=command))
            if self.terminal.interactive and await self.terminal.agrees(self.words("ask.newest")):
                table = invite.at(latest)
        while table:
            async with await Connection.watch(table, **self.setup.options) as connection:
                table = await self._stay(Stay(self.setup, connection, self.player, None))

    async def join(self, invite: Invite, name: str, insist: bool) -> None:
        """Go to our seat, or take one. Unless `insist`, a name that is taken gets a number."""
        table = await self._peek(invite := await self.meet(invite))
        if latest := table.get("latest"):
            if "seat" in (newest := await self._peek(invite.at(latest))):
                invite, table = invite.at(latest), newest
            elif "seat" not in table:
                command = command_with_invite("watch", invite.at(latest), self.setup.ca)
                raise UserError(self.words("start.played_on", command=command))
        fresh = partial(SavedSeat, "", token=new_token(), ca=self.setup.ca)
        for held in table["held"]:
            if held["seat"] == table.get("seat"):
                return await self.play(fresh(held["name"]), invite)
        if own := self._own_name(table, name, insist):
            return await self.return_to(invite, own)
        present = {name_key(each["name"]): each["connected"] for each in table["players"]}
        for each in [name] if insist else [name, *(f"{name} {n}" for n in range(2, 6))]:
            if name_key(each) not in present:
                break
            # Our key does not open this seat, but a token saved here may: that of a second person
            # on this machine, or one from before the server moved.
            for seat in [] if present[name_key(each)] else _saved_at(invite.code, each):
                if seat.invite == str(invite) or await self._confirm_server_moved(seat, table):
                    return await self.play(seat, invite, returning=True)
        return await self.play(fresh(each), invite)

    async def return_to(self, invite: Invite, name: str) -> None:
        """Go to a seat that our player key opens, whether or not it was taken on this device."""
        saved = [seat for seat in _saved_at(invite.code, name) if seat.invite == str(invite)]
        seat = saved[0] if saved else SavedSeat(str(invite), name, "", ca=self.setup.ca)
        await self.play(seat, invite, returning=True)

    async def take_over(self, invite: Invite, token: str) -> None:
        """Go to the seat of a seat link."""
        known = [seat for seat in saved_seats()[0] if seat.token == token]
        if known and known[0].own_server:  # only `ladri resume` starts its server
            raise UserError(self.words("resume.link_own"))
        seat = known[0] if known else SavedSeat(str(invite), "", token, ca=self.setup.ca)
        await self.play(seat, invite, returning=True)

    async def offer_to_leave(self, seat: SavedSeat) -> None:
        """Offer to leave a seat's unfinished game, or its players would wait for us for ever."""
        try:
            invite = await self.meet(Invite.parse(seat.invite))
            unfinished = (await self._peek(invite))["phase"] != "over"
        except (ConnectionFailed, Refused):
            return
        if unfinished and await self.terminal.agrees(self.words("ask.leave_too")):
            key, options = self.player.key, self.setup.options
            async with await Connection.resume(invite, seat.token, key=key, **options) as table:
                await table.send({"type": "leave"})
                async for message in table:
                    if message["type"] == "error":
                        raise Refused(message)
            self.terminal.say(self.words("left.left"))

    async def play(self, seat: SavedSeat, invite: Invite, returning: bool = False) -> None:
        parting = "left.kept"
        try:
            connection = await self._connect(seat, invite, returning)
            while True:
                invite = connection.invite
                # The old table is left only once we have a seat at the next.
                async with connection:
                    if (onward := await self._play_one(seat, connection)) is None:
                        return
                    moved, last_token = onward.code == seat.code, seat.token
                    if not moved:
                        seat.forget()
                        seat = seat.for_rematch()
                        self.setup.invitation = replace(self.setup.invitation, moved=False)
                    connection = await self._connect(seat, invite := onward, moved, last_token)
        except Refused as refused:
            # We keep the seat, since a friend may be hosting another game there just for now.
            missing = refused.code == "no_such_table"
            parting = "left.kept_in_case" if missing else parting
            # Only the server that gave us the seat can tell us that it is lost.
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

    async def _peek(self, invite: Invite) -> TableInfo:
        peek = Peek(type="peek", table=invite.code, key=self.player.key)
        table: TableInfo = await self.ask(invite, peek)
        return table

    def _own_name(self, table: TableInfo, name: str, insist: bool) -> str | None:
        """Our name at this table, unless a second person on this machine seems to want a seat."""
        has_room = table["phase"] == "lobby" and len(table["players"]) < table["seats"]
        for sitter in table["players"]:
            if sitter["seat"] == table.get("seat"):
                renamed = name_key(name) != name_key(sitter["name"])
                second = renamed if insist else has_room and sitter["connected"]
                return None if second else sitter["name"]
        return None

    async def _confirm_server_moved(self, seat: SavedSeat, table: TableInfo) -> bool:
        """If the commitments match, ask the person: anyone with the invite could have copied it."""
        if seat.commitment != table["commitment"] or not seat.token:
            return False
        old = Invite.parse(seat.invite).host
        self.terminal.say(self.words("resume.elsewhere", name=seat.name, where=old))
        return await self.terminal.agrees(self.words("ask.moved"))

    async def _connect(
        self, seat: SavedSeat, invite: Invite, returning: bool, last_token: str = ""
    ) -> Connection:
        invite = await self.meet(invite, own=seat.own_server is not None)
        key, options = self.player.key, self.setup.options
        if returning and not seat.new_table:
            return await Connection.resume(invite, seat.token, key=key, **options)
        seat.invite = str(invite)
        # We save the token before we send it, so that a crash cannot lose the seat.
        self._save(seat)
        try:
            if table := seat.new_table:
                return await self.with_password(partial(self._create, seat, table))
            return await Connection.join(
                invite, seat.name, token=seat.token, key=key, last_token=last_token, **options
            )
        except (Refused, UserError):
            seat.forget()
            raise

    async def _create(self, seat: SavedSeat, table: TableSetup, password: str | None) -> Connection:
        if len((table.deck_text or "").encode()) > (room := room_for_deck(self.hello)):
            raise UserError(self.words("start.long_deck", most=room))
        return await Connection.create(
            seat.invite,
            seat.name,
            table.seats,
            public=table.public,
            clock_seconds=table.clock_seconds,
            stand_ins=table.stand_ins,
            deck=table.deck,
            deck_text=table.deck_text,
            password=password,
            token=seat.token,
            key=self.player.key,
            **self.setup.options,
        )

    async def _play_one(self, seat: SavedSeat, connection: Connection) -> Invite | None:
        bots = seat.new_table.bots if seat.new_table else []
        if not connection.token:  # our key had this seat already, so the new token opens nothing
            seat.forget()
            seat.token = ""
        seat.invite, seat.new_table = str(connection.invite), None
        seat.name = next(
            each["name"] for each in connection.roster["players"] if each["seat"] == connection.seat
        )
        seat.commitment = seat.commitment or connection.commitment
        seat.randomness = seat.randomness or connection.randomness
        self._save(seat)
        self.setup.on_seated(connection.invite)
        for level in bots:
            await connection.send({"type": "add_bot", "id": AWAITED, "level": level})
        stay = Stay(self.setup, connection, self.player, seat)
        try:
            return await self._stay(stay, len(bots))
        finally:
            stay.bookmark()

    def _save(self, seat: SavedSeat) -> None:
        try:
            seat.save()
        except OSError as problem:
            if not self._warned:
                folder = seat.path.parent
                self.terminal.say(self.words("left.unsaved", path=folder, why=problem.strerror))
            self._warned = True

    async def _stay(self, stay: Stay, bots: int = 0) -> Invite | None:
        """Run until we are done at this table. Returns where to go next, if anywhere."""
        news = News(stay, bots)
        # A spectator in a pipe has nothing to say, and stays until the scores.
        silent = stay.seat is None and self.terminal.scripted
        async with self.terminal.listening():
            keyboard = stay.until(*MENU_MODES) if silent else follow_keyboard(stay)
            work = (news.follow_server(), news.keep_time(), stay.until(Mode.DONE), keyboard)
            tasks = [asyncio.create_task(each) for each in work]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        if stay.unsent:
            self.terminal.say(self.words("link.taken_back"))
        for task in done:
            task.result()
        return stay.next_table

    def _say_how_to_return(self, seat: SavedSeat, key: str) -> None:
        if not seat.is_saved:
            return
        others = [other for other in saved_seats()[0] if other.path != seat.path]
        command = ["ladri", "resume", *([seat.code] if others and seat.code else [])]
        if any(other.code == seat.code for other in others):
            command += ["--name", seat.name]
        if self.words.language != local_language():
            command += ["--lang", self.words.language]
        self.terminal.say(self.words(key, command=command_line(*command)))


def _saved_at(code: str, name: str) -> list[SavedSeat]:
    """Our seats under this name at tables with this code, on other people's servers."""
    return [
        seat
        for seat in saved_seats()[0]
        if (seat.code, name_key(seat.name)) == (code, name_key(name)) and not seat.own_server
    ]
