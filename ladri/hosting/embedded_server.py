"""Playing on a server inside this process, with a database of its own."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from ipaddress import ip_network
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from client_cli.failures import UserError
from client_cli.invite import Invite
from client_cli.seats import OwnServer, SavedSeat, discard_games
from client_cli.table.stay import Setup
from client_cli.terminal import Terminal
from client_cli.terminal_client import TerminalClient
from client_cli.words import Words
from ladri.hosting.hosted_game import HostedGame
from ladri.hosting.own_addresses import own_addresses
from ladri.hosting.tunnel import Tunnel, TunnelError, find_cloudflared, quick_tunnel
from server.game.deck import Deck
from server.gateway.server import CannotStart, Server, running
from server.gateway.settings import Settings
from server.store.base import CannotOpen, InUse
from server.store.factory import open_store

_BOT_DELAY = 0.7  # seconds before a bot's move, so that a person can follow the game
_LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))


def bot_delay_for(terminal: Terminal, bot_delay: float | None) -> float:
    return bot_delay if bot_delay is not None else 0 if terminal.scripted else _BOT_DELAY


async def play_embedded(
    setup: Setup,
    seat: SavedSeat,
    own: OwnServer,
    ports: list[int],
    deck: Deck | None = None,
    *,
    moved: bool = False,
) -> None:
    """Serve and play on the first free port. `moved` is whether guests need a new invite."""
    returning = seat.own_server is not None
    try:
        async with AsyncExitStack() as stack:
            server = await _start(setup.terminal.words, stack, own, ports, deck)
            own.port, seat.own_server = server.port, own
            invite = Invite(f"ws://127.0.0.1:{server.port}", seat.code if returning else "")
            if own.shared:
                servers = await _addresses(setup.terminal, stack, own)
                setup.invitation = replace(setup.invitation, servers=servers, moved=moved)
                await HostedGame(setup, server, seat, own).run(invite, returning)
            else:
                await TerminalClient(setup).play(seat, invite, returning)
    finally:
        discard_games(own)


async def require_closed(words: Words, own: OwnServer) -> None:
    """Raises UserError if another process is serving this game."""
    try:
        await (await open_store(own.database)).close()
    except CannotOpen as problem:
        if isinstance(problem, InUse):
            raise UserError(words("start.db_in_use")) from None


async def _start(
    words: Words, stack: AsyncExitStack, own: OwnServer, ports: list[int], deck: Deck | None
) -> Server:
    database = own.database
    if not _is_writable(database.parent) and not _exists(database):
        database = Path(stack.enter_context(TemporaryDirectory()), database.name)
    for port in ports:
        settings = Settings(
            db=database,
            host=None if own.shared and not own.tunnel else "127.0.0.1",
            port=port,
            public_url=own.public_url and Invite.parse(own.public_url).server,
            # A tunnel connects from loopback, and gives each guest's address in a header.
            trusted_proxies=_LOOPBACK if own.tunnel or own.public_url else (),
            bot_delay=own.bot_delay,
            deck=deck,
            # Nothing expires: we delete the whole database once no saved seat needs it.
            expire_unstarted=inf,
            expire_unfinished=inf,
            expire_finished=inf,
        )
        try:
            return await stack.enter_async_context(running(settings))
        except CannotStart as problem:
            if problem.reason != "port_taken":
                raise UserError(words(f"start.{problem.reason}", detail=problem)) from None
    raise UserError(words("start.port_taken", port=ports[-1]))


def _is_writable(folder: Path) -> bool:
    with suppress(OSError), TemporaryFile(dir=folder):
        return True
    return False


def _exists(path: Path) -> bool:
    with suppress(OSError):
        return path.exists()
    return False


async def _addresses(terminal: Terminal, stack: AsyncExitStack, own: OwnServer) -> list[str]:
    """Where guests find the server, the likeliest first. This opens any tunnel."""
    say, words = terminal.say, terminal.words
    if own.public_url:
        say(words("tunnel.forward", url=Invite.parse(own.public_url).link, port=own.port))
        return [Invite.parse(own.public_url).server]
    if not own.tunnel:
        return [f"ws://{address}:{own.port}" for address in own_addresses()]
    try:
        program = find_cloudflared()
        say(words("tunnel.opening"))
        tunnel = await stack.enter_async_context(quick_tunnel(program, own.port))
    except TunnelError as problem:
        raise UserError(words(f"tunnel.{problem.reason}", detail=problem)) from None
    stack.callback(asyncio.create_task(_report_tunnel_end(terminal, tunnel)).cancel)
    return [Invite.parse(tunnel.url).server]


async def _report_tunnel_end(terminal: Terminal, tunnel: Tunnel) -> None:
    await tunnel.ended()
    terminal.say(terminal.words("tunnel.ended", detail=tunnel.complaint))
