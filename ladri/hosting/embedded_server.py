"""Playing on a server inside this process, with a database of its own."""

import asyncio
from contextlib import AsyncExitStack, suppress
from ipaddress import ip_network
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from client_cli.failures import UserError
from client_cli.invite import Invite
from client_cli.seats import OwnServer, SavedSeat, discard_games
from client_cli.table.invitation import Invitation
from ladri.hosting.hosted_game import HostedGame
from ladri.hosting.own_addresses import own_addresses
from ladri.hosting.player_command import PlayerCommand
from ladri.hosting.tunnel import Tunnel, TunnelError, find_cloudflared, quick_tunnel
from server.game.deck import Deck
from server.gateway.server import CannotStart, Server, running
from server.gateway.settings import Settings
from server.store.base import CannotOpen, InUse
from server.store.factory import open_store

_WATCHABLE = 0.7  # seconds for a bot's move
_LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))


def pace(cli: PlayerCommand, bot_delay: float | None) -> float:
    return bot_delay if bot_delay is not None else 0 if cli.terminal.scripted else _WATCHABLE


async def play_embedded(
    cli: PlayerCommand,
    seat: SavedSeat,
    own: OwnServer,
    ports: list[int],
    deck: Deck | None = None,
    *,
    qr: bool = False,
    moved: bool = False,
) -> None:
    """On the first of these ports that is free. `moved` is whether guests need a new invite."""
    returning = seat.own_server is not None
    try:
        async with AsyncExitStack() as stack:
            server = await _start(cli, stack, own, ports, deck)
            own.port, seat.own_server = server.port, own
            invite = Invite(f"ws://127.0.0.1:{server.port}", seat.code if returning else "")
            if own.shared:
                invitation = Invitation(await _addresses(cli, stack, own), qr, moved)
                await HostedGame(cli, server, seat, invitation).run(invite, returning)
            else:
                await cli.client().play(seat, invite, returning)
    finally:
        discard_games(own)


async def require_closed(cli: PlayerCommand, own: OwnServer) -> None:
    """Raises UserError if another process is serving this game."""
    try:
        await (await open_store(own.database)).close()
    except CannotOpen as problem:
        if isinstance(problem, InUse):
            raise UserError(cli.words("start.db_in_use")) from None


async def _start(
    cli: PlayerCommand, stack: AsyncExitStack, own: OwnServer, ports: list[int], deck: Deck | None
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
            # A tunnel arrives from loopback, and says whom it speaks for.
            trusted_proxies=_LOOPBACK if own.tunnel or own.public_url else (),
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
                raise UserError(cli.words(f"start.{problem.reason}", detail=problem)) from None
    raise UserError(cli.words("start.port_taken", port=ports[-1]))


def _is_writable(folder: Path) -> bool:
    with suppress(OSError), TemporaryFile(dir=folder):
        return True
    return False


def _exists(path: Path) -> bool:
    with suppress(OSError):
        return path.exists()
    return False


async def _addresses(cli: PlayerCommand, stack: AsyncExitStack, own: OwnServer) -> list[str]:
    """Where guests find the server, the likeliest first. This opens any tunnel."""
    say, words = cli.terminal.say, cli.words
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
    if not tunnel.connected:
        say(words("tunnel.unconfirmed", detail=tunnel.complaint))
    stack.callback(asyncio.create_task(_report_end(cli, tunnel)).cancel)
    return [Invite.parse(tunnel.url).server]


async def _report_end(cli: PlayerCommand, tunnel: Tunnel) -> None:
    await tunnel.ended()
    cli.terminal.say(cli.words("tunnel.ended", detail=tunnel.complaint))
