"""A bot that stays on a server: it keeps one public table open, and plays whoever comes."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import click

from client_cli.connection import Connection
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed
from client_cli.words import inert
from ladri.online.kept_seats import KeptSeats
from ladri.online.playing import BotFailed, OnlineBot, next_state, play
from ladri.strategies.running import RunningStrategy
from protocol.errors import Refused

Sit = Callable[[], Awaitable[Connection]]

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 30.0
_REMATCH_SECONDS = 120.0  # to be asked for one, and again for it to be dealt
_SEAT_GONE = ("no_such_table", "bad_token", "table_broken", "table_full", "name_taken")
_PASSING = ("unavailable", "rate_limited", "limit_reached")
_WRONG_ADDRESS = ("certificate", "not_ladri", "proxy")


async def stay_on_server(bot: OnlineBot, server: Invite, seats: int, tables: int) -> None:
    """Runs until it is cancelled. Games under way are then kept, for its next start."""
    try:
        await _StayingBot(bot, server).run(seats, tables)
    except ExceptionGroup as problems:
        raise problems.exceptions[0] from None


class _StayingBot:
    def __init__(self, bot: OnlineBot, server: Invite) -> None:
        self._bot, self._server = bot, server
        self._name = bot.name or bot.default_name
        self._kept = KeptSeats(server.server, self._name)
        self._has_connected = False

    async def run(self, seats: int, tables: int) -> None:
        room, ssl = asyncio.Semaphore(tables), self._bot.trust
        async with asyncio.TaskGroup() as group:
            async with asyncio.TaskGroup() as resuming:
                for seat in self._kept:
                    invite, token = self._server.at(seat["table"]), seat["token"]
                    resume = partial(Connection.resume, invite, token, ssl=ssl)
                    resuming.create_task(self._occupy(group, room, token, resume))
            while True:
                token = secrets.token_urlsafe(32)
                create = partial(
                    Connection.create,
                    self._server,
                    self._name,
                    seats,
                    public=True,
                    program=True,
                    token=token,
                    ssl=ssl,
                )
                await self._occupy(group, room, token, create)

    async def _occupy(
        self, group: asyncio.TaskGroup, room: asyncio.Semaphore, token: str, sit: Sit
    ) -> None:
        """Start to play at a table, and return once it is no longer open to newcomers."""
        await room.acquire()
        closed = asyncio.Event()
        task = group.create_task(self._play_series(token, sit, closed))
        task.add_done_callback(lambda _: room.release())
        task.add_done_callback(lambda _: closed.set())
        await closed.wait()

    async def _play_series(self, token: str, sit: Sit, closed: asyncio.Event) -> None:
        """A game and its rematches."""
        async with self._bot.loaded() as strategy:
            table = await self._patiently(sit)
            if not table:
                self._kept.forget(token)
            while table:
                async with table:
                    table = await self._play_at(table, strategy, closed)

    async def _play_at(
        self, table: Connection, strategy: RunningStrategy, closed: asyncio.Event
    ) -> Connection | None:
        """Returns the seat at the rematch, if there is one."""
        token = table.token or ""
        self._kept.keep(table.invite.code, token)
        click.echo(f"Seated at {table.invite}")
        rematch, is_rematch = None, closed.is_set() or table.roster.get("game", 1) > 1
        try:
            async with asyncio.timeout(_REMATCH_SECONDS if is_rematch else None):
                first = await next_state(table)
            closed.set()
            if first and await play(self._bot, strategy, table, first):
                rematch = await self._rematch(table)
        except asyncio.CancelledError:
            if table.roster["phase"] == "lobby":
                await table.send({"type": "leave"})
                self._kept.forget(token)
            raise
        except (BotFailed, Refused, TimeoutError) as problem:
            why = str(problem) if isinstance(problem, BotFailed) else inert(str(problem))
            click.echo(f"Leaving {table.invite}: {why or 'nobody came'}", err=True)
            await table.send({"type": "leave"})
        self._kept.forget(token)
        return rematch

    async def _rematch(self, table: Connection) -> Connection | None:
        """Wait to be asked for one, for as long as another person is here."""
        code = None
        with suppress(TimeoutError):
            async with asyncio.timeout(_REMATCH_SECONDS):
                while not code and _has_company(table) and (message := await anext(table, None)):
                    code = message["table"] if message["type"] == "rematch" else None
        if not code:
            return None
        invite, token = table.invite.at(code), secrets.token_urlsafe(32)
        return await self._patiently(
            partial(
                Connection.join, invite, self._name, program=True, token=token, ssl=self._bot.trust
            )
        )

    async def _patiently(self, sit: Sit) -> Connection | None:
        """Try for as long as the server is down or busy. None if the seat is not to be had."""
        pause = _FIRST_PAUSE
        while True:
            try:
                table = await sit()
            except Refused as problem:
                if problem.code in _SEAT_GONE:
                    return None
                if problem.code not in _PASSING:
                    raise
                cause = str(problem)
            except ConnectionFailed as problem:
                if problem.reason in _WRONG_ADDRESS and not self._has_connected:
                    raise
                cause = str(problem)
            else:
                self._has_connected = True
                return table
            if pause == _FIRST_PAUSE:
                click.echo(f"Waiting for the server: {inert(cause)}", err=True)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE)


def _has_company(table: Connection) -> bool:
    return any(
        player["connected"] and not player["bot"] and player["seat"] != table.seat
        for player in table.roster["players"]
    )
