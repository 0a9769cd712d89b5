"""Playing on a server inside this process, with a database of its own."""

import asyncio
from contextlib import AsyncExitStack

from client_cli.commands.conversation import Conversation, Stop
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, Dialling
from client_cli.network import own_addresses
from client_cli.seats import OwnServer, SavedSeat, discard_games, saved_seats
from client_cli.table.trouble import explain
from client_cli.table.visit import Visit
from protocol.errors import Refused
from server.game.deck import Deck
from server.gateway.server import CannotStart, Server, running
from server.gateway.settings import Settings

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
            addresses = own_addresses() if own.shared else []
            try:
                await Visit(talk.terminal, Dialling(), addresses).play(seat, invite, returning)
            except (ConnectionFailed, Refused) as problem:
                # A rematch that began without us, say, is no reason to end it for the others.
                if not (own.shared and await _has_guests(server)):
                    raise
                talk.terminal.say(explain(talk.words, problem, invite.server))
                await _see_guests_out(talk, server)
                return
            unfinished = any(other.own_server == own for other in saved_seats()[0])
            if own.shared and unfinished:
                talk.terminal.say(talk.words("left.guests_wait"))
            elif own.shared:
                await _see_guests_out(talk, server)
    finally:
        discard_games(own)


async def _start(
    talk: Conversation, stack: AsyncExitStack, own: OwnServer, ports: list[int], deck: Deck | None
) -> Server:
    host, database = None if own.shared else "127.0.0.1", str(own.database)
    for port in ports:
        settings = Settings(db=database, host=host, port=port, bot_delay=own.bot_delay, deck=deck)
        try:
            return await stack.enter_async_context(running(settings))
        except CannotStart as problem:
            if problem.reason != "port_taken":
                raise Stop(talk.words(f"start.{problem.reason}", detail=problem)) from None
    raise Stop(talk.words("start.port_taken", port=ports[-1]))


async def _see_guests_out(talk: Conversation, server: Server) -> None:
    """They may still be reading the scores, saving the replay, or playing on without us."""
    if await _has_guests(server):
        talk.terminal.say(talk.words("left.guests_remain"))
    # A guest who goes on to a rematch is briefly on no connection, so one glance is not enough.
    empty = 0
    while empty < 3:
        empty = 0 if await _has_guests(server) else empty + 1


async def _has_guests(server: Server) -> bool:
    await asyncio.sleep(_GLANCE)  # our own connection takes a moment to go
    return server.connections > 0
