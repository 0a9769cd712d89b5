"""A bot that stays on a server: it keeps one public table open, and plays whoever comes."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import TypeVar

import click
from typing_extensions import TypedDict

from client_cli.connection import Connection, room_for_deck
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, Problem, greet, persist, will_pass
from client_cli.players import player_at
from client_cli.stored import Unreadable, read_stored, state_files
from client_cli.words import inert
from ladri.online.guests import Guests, extra_table
from ladri.online.playing import BotFailed, OnlineBot, next_state, play
from ladri.strategies.running import RunningStrategy
from protocol.client_messages import ListGames
from protocol.errors import Refused
from protocol.server_messages import Games, State
from server.game.deck import Deck
from server.game.deck_file import name_or_text

T = TypeVar("T")
Sit = Callable[[], Awaitable[Connection]]

_REMATCH_SECONDS = 120.0  # the wait for a guest to ask for a rematch, and again for its deal
_SEAT_GONE = ("no_such_table", "bad_token", "table_broken", "table_full", "name_taken")
_WRONG_ADDRESS = ("certificate", "not_ladri", "proxy")


@dataclass(frozen=True)
class Stay:
    """The settings of `--stay`."""

    seats: int
    tables: int  # the most at once
    deck: Deck | None  # None for the server's own
    password: str | None


class _SeatFile(TypedDict):
    """How release 1.1.0 kept each seat of a bot, which had no key."""

    table: str
    token: str


async def stay_on_server(bot: OnlineBot, server: Invite, stay: Stay) -> None:
    """Runs until cancelled. Games under way stay on the server, for the bot's next start."""
    try:
        await _StayingBot(bot, stay).run(server)
    except ExceptionGroup as problems:
        raise problems.exceptions[0] from None


class _StayingBot:
    def __init__(self, bot: OnlineBot, stay: Stay) -> None:
        self._bot, self._stay = bot, stay
        self._name = bot.name or bot.default_name
        self._series: set[asyncio.Task[None]] = set()  # one for each table, with its rematches
        self._deadlines: dict[Guests, asyncio.Timeout] = {}  # expire one to leave its table
        self._has_connected = False

    async def run(self, typed: Invite) -> None:
        ssl, stay = self._bot.trust, self._stay
        server, hello = await self._patiently(partial(greet, typed, ssl))
        player = player_at(server, self._name)
        self._key = player.key
        if not state_files("players", player.path.name):
            click.echo(f"Cannot write {player.path}, so a restart will lose its games.", err=True)
        await self._adopt_seat_files(typed)
        request = ListGames(type="list_games", key=self._key)
        listed: Games = await self._patiently(partial(Connection.ask, server, request, ssl=ssl))
        deck, deck_text = name_or_text(stay.deck)
        if len((deck_text or "").encode()) > (room := room_for_deck(hello)):
            raise BotFailed(f"that deck is too long to send: the server takes {room} bytes")
        password = stay.password or player_at(server).password
        create = partial(
            Connection.create,
            server,
            self._name,
            stay.seats,
            public=True,
            deck=deck,
            deck_text=deck_text,
            password=password if hello.get("password") else None,
            program=True,
            key=self._key,
            ssl=ssl,
        )
        async with asyncio.TaskGroup() as group:
            lobbies = [
                self._start(
                    group,
                    partial(Connection.resume, server.at(game["table"]), key=self._key, ssl=ssl),
                )
                for game in listed["games"]
                if game["standing"] == "seated" and game["phase"] != "over"
            ]
            while True:
                while lobbies:
                    await lobbies.pop().wait()
                await self._make_room()
                lobbies.append(self._start(group, partial(create, token=secrets.token_urlsafe(32))))

    async def _adopt_seat_files(self, server: Invite) -> None:
        """Resume each old seat with both its token and the bot's key, which links the two."""
        folder = sha256(ascii(f"{server.server} {self._name}").encode()).hexdigest()[:16]
        for path in state_files("", f"bots/{folder}/*.json"):
            try:
                seat = read_stored(path, "ladri-bot-seat", 1, _SeatFile)
            except Unreadable as problem:
                click.echo(f"Skipped a seat: {problem}", err=True)
                continue
            resume = partial(Connection.resume, server.at(seat["table"]), seat["token"])
            if table := await self._sit(partial(resume, key=self._key, ssl=self._bot.trust)):
                await table.close()
            with suppress(OSError):
                path.unlink()

    async def _make_room(self) -> None:
        """Wait until another table may be opened. Meanwhile no guest may keep more than one."""
        while len(self._series) >= self._stay.tables:
            if guests := extra_table(self._deadlines):
                self._give_up(guests)
            await asyncio.wait(self._series, timeout=1, return_when=asyncio.FIRST_COMPLETED)

    def _give_up(self, guests: Guests) -> None:
        if deadline := self._deadlines.pop(guests, None):
            deadline.reschedule(asyncio.get_running_loop().time())

    def _start(self, group: asyncio.TaskGroup, sit: Sit) -> asyncio.Event:
        """Start to play at a table. The event is set once it is no longer open to newcomers."""
        closed = asyncio.Event()
        task = group.create_task(self._play_series(sit, closed))
        self._series.add(task)
        task.add_done_callback(self._series.remove)
        task.add_done_callback(lambda _: closed.set())
        return closed

    async def _play_series(self, sit: Sit, closed: asyncio.Event) -> None:
        async with self._bot.loaded() as strategy:
            table = await self._sit(sit)
            while table:
                async with table:
                    table = await self._play_at(table, strategy, closed)

    async def _play_at(
        self, table: Connection, strategy: RunningStrategy, closed: asyncio.Event
    ) -> Connection | None:
        """Returns the seat at the rematch, if there is one."""
        click.echo(f"Seated at {table.invite}")
        guests = Guests(table)

        def follow(state: State) -> None:
            guests.follow(state)
            if guests.have_stopped:
                self._give_up(guests)

        try:
            async with asyncio.timeout(_REMATCH_SECONDS if table.roster["game"] > 1 else None):
                first = await next_state(table)
            async with asyncio.timeout(None) as self._deadlines[guests]:
                closed.set()
                played = first and await play(self._bot, strategy, table, first, follow)
                code = played and await _rematch_asked(table, guests)
        except asyncio.CancelledError:
            if table.roster["phase"] == "lobby":
                await table.send({"type": "leave"})
            raise
        except TimeoutError:
            why = "its guests are not playing, or have another table"
        except BotFailed as problem:
            why = str(problem)
        except Refused as problem:
            why = inert(str(problem))
        else:
            self._deadlines.pop(guests, None)  # It has ended, and must not be expired meanwhile.
            return await self._join_rematch(table.invite.at(code)) if code else None
        finally:
            self._deadlines.pop(guests, None)
        click.echo(f"Leaving {table.invite}: {why}", err=True)
        await table.send({"type": "leave"})
        return None

    async def _join_rematch(self, invite: Invite) -> Connection | None:
        join = partial(Connection.join, invite, self._name, token=secrets.token_urlsafe(32))
        return await self._sit(partial(join, program=True, key=self._key, ssl=self._bot.trust))

    async def _sit(self, sit: Sit) -> Connection | None:
        """None if the seat is not to be had."""
        try:
            return await self._patiently(sit)
        except Refused as problem:
            if problem.code not in _SEAT_GONE:
                raise
        return None

    async def _patiently(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try for as long as the server is down or busy, and say so once."""
        said = False

        def passes(problem: Problem) -> bool:
            if isinstance(problem, ConnectionFailed) and problem.reason in _WRONG_ADDRESS:
                return self._has_connected
            return will_pass(problem) or getattr(problem, "code", "") == "limit_reached"

        def say(problem: Problem) -> None:
            nonlocal said
            if not said:
                click.echo(f"Waiting for the server: {inert(str(problem))}", err=True)
            said = True

        answer = await persist(attempt, passes, say)
        self._has_connected = True
        return answer


async def _rematch_asked(table: Connection, guests: Guests) -> str | None:
    """The code of a rematch, if a guest asks for one before they have all gone."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_REMATCH_SECONDS):
            while any(sitter["connected"] for sitter in guests.sitters):
                if not (message := await anext(table, None)):
                    break
                if message["type"] == "rematch":
                    return message["table"]
    return None
