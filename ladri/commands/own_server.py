"""Playing on a server inside this process, with a database of its own."""

import asyncio
from contextlib import AsyncExitStack, suppress
from math import inf

from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, Dialling
from client_cli.network import own_addresses
from client_cli.seats import OwnServer, SavedSeat, discard_games, new_token, saved_seats
from client_cli.table.trouble import explain
from client_cli.table.visit import Visit
from ladri.commands.conversation import Conversation, Stop
from protocol.errors import Refused
from server.game.deck import Deck
from server.gateway.server import CannotStart, Server, running
from server.gateway.settings import Settings
from server.store.base import CannotOpen, InUse, StoreError
from server.store.opening import open_store

_WATCHABLE = 0.7  # seconds for a bot's move
_GLANCE = 0.2


def pace(talk: Conversation, bot_delay: float | None) -> float:
    return bot_delay if bot_delay is not None else 0 if talk.terminal.scripted else _WATCHABLE


async def play_at_home(
    talk: Conversation,
    seat: SavedSeat,
    own: OwnServer,
    ports: list[int],
    deck: Deck | None = None,
    returning: bool = False,
) -> None:
    """On the first of these ports that is free."""
    try:
        async with AsyncExitStack() as stack:
            server = await _start(talk, stack, own, ports, deck)
            code = seat.code if returning else ""
            own.port, seat.own_server = server.port, own
            invite = Invite(f"ws://127.0.0.1:{server.port}", code)
            if own.shared:
                await _Hosting(talk, server, seat, own).run(invite, returning)
            else:
                await Visit(talk.terminal, Dialling()).play(seat, invite, returning)
    finally:
        discard_games(own)


async def require_closed(talk: Conversation, own: OwnServer) -> None:
    """Stop if another process is serving this game."""
    try:
        await (await open_store(own.database)).close()
    except CannotOpen as problem:
        if isinstance(problem, InUse):
            raise Stop(talk.words("start.db_in_use")) from None


async def _start(
    talk: Conversation, stack: AsyncExitStack, own: OwnServer, ports: list[int], deck: Deck | None
) -> Server:
    for port in ports:
        settings = Settings(
            db=own.database,
            host=None if own.shared else "127.0.0.1",
            port=port,
            bot_delay=own.bot_delay,
            deck=deck,
            # The database goes when its saved seat does, and no sooner.
            expire_unstarted=inf,
            expire_unfinished=inf,
            expire_finished=inf,
        )
        try:
            return await stack.enter_async_context(running(settings))
        except CannotStart as problem:
            if problem.reason != "port_taken":
                raise Stop(talk.words(f"start.{problem.reason}", detail=problem)) from None
    raise Stop(talk.words("start.port_taken", port=ports[-1]))


class _Hosting:
    """The guests' game does not end because their host's part in it has."""

    def __init__(self, talk: Conversation, server: Server, seat: SavedSeat, own: OwnServer) -> None:
        self._talk, self._server, self._seat, self._own = talk, server, seat, own
        # Its token opens no seat. Saved, it keeps the database and lets `resume` serve it again.
        self._keeper = SavedSeat("", seat.name, new_token(), own_server=own)

    async def run(self, invite: Invite, returning: bool) -> None:
        say, words = self._talk.terminal.say, self._talk.words
        visit = Visit(self._talk.terminal, Dialling(), own_addresses())
        try:
            await visit.play(self._seat, invite, returning)
            if self._is_saved():
                say(words("left.guests_wait"))
                return
        except (ConnectionFailed, Refused) as problem:
            had_left = isinstance(problem, Refused) and problem.code == "bad_token"
            if not (had_left or await self._is_needed()):
                raise
            say(explain(words, problem, invite.server))
        finally:
            await self._keep_any_game()
        if await self._is_needed():
            say(words("left.guests_remain"))
        # A guest who goes on to a rematch is briefly on no connection, so one glance is not enough.
        idle = 0
        while idle < 3:
            idle = 0 if await self._is_needed() else idle + 1

    async def _is_needed(self) -> bool:
        """Guests may be reading the scores, saving the replay, or playing on without us."""
        await asyncio.sleep(_GLANCE)  # our own connection takes a moment to go
        return await self._keep_any_game() or self._server.connections > 0

    async def _keep_any_game(self) -> bool:
        """Whether one is under way. If so, a saved seat leads back to it."""
        with suppress(StoreError):  # then it is safer to keep it
            if not await self._server.hall.node.store.count("playing"):
                self._keeper.forget()
                return False
        if not self._is_saved():
            self._keeper.invite = self._seat.invite
            self._keeper.save()
        return True

    def _is_saved(self) -> bool:
        return any(other.own_server == self._own for other in saved_seats()[0])
