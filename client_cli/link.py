"""One socket to a server, and how to try again when it fails."""

import asyncio
import ipaddress
import logging
import random
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from ssl import PROTOCOL_TLS_CLIENT, SSLCertVerificationError, SSLContext, SSLError
from typing import Any, Literal, Self, TypeVar
from urllib.parse import urlsplit

import truststore
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    ConnectionClosed,
    InvalidProxy,
    InvalidStatus,
    ProxyError,
    WebSocketException,
)
from websockets.proxy import get_proxy
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

from client_cli.invite import Invite
from protocol.client_messages import ClientMessage
from protocol.codec import MSGPACK, Codec
from protocol.errors import CloseCode, Refused
from protocol.parsing import parse_server_message
from protocol.server_messages import Hello, ServerMessage

Reason = Literal[
    "unknown_host",
    "unreachable",
    "proxy",
    "certificate",
    "not_ladri",
    "busy",
    "lost",
    "old_server",
    "replaced",
    "garbled",
]

Answer = TypeVar("Answer")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 3.0
_NEWEST_FEATURE = "list_games"  # a server that has this feature has all the others that we use

# We silence `websockets`: its debug log would print tokens, and its errors print tracebacks.
_SILENT = logging.Logger("ladri.link", logging.CRITICAL + 1)


class ConnectionFailed(Exception):
    """The server cannot be reached or used. `reason` is a stable word for why."""

    def __init__(self, reason: Reason, message: str, host: str = "") -> None:
        super().__init__(message)
        self.reason, self.host = reason, host


Problem = ConnectionFailed | Refused


@dataclass(frozen=True)
class LinkOptions:
    """How to reach servers."""

    codec: Codec = MSGPACK
    ssl: SSLContext | None = None
    heartbeat: float = 12.0  # seconds of silence after which a link is given up
    language: str | None = None


class Link:
    hello: Hello

    def __init__(self, invite: Invite, websocket: ClientConnection, options: LinkOptions) -> None:
        self.invite = invite  # with the scheme that worked
        self._websocket = websocket
        self._options = options

    @classmethod
    async def open(cls, invite: Invite, options: LinkOptions) -> Self:
        link = cls(*await _dial_any_scheme(invite, options), options)
        try:
            link.hello = await link.expect("hello")
            if _NEWEST_FEATURE not in link.hello["features"]:
                text = f"{link.invite.server} runs an older ladri, which needs an upgrade"
                raise ConnectionFailed("old_server", text, invite.host)
        except BaseException:
            await link.close()
            raise
        return link

    async def send(self, message: ClientMessage) -> None:
        codec, language = self._options.codec, self._options.language
        frame = codec.encode({"language": language, **message} if language else message)
        try:
            await self._websocket.send(frame, text=codec.text)
        except ConnectionClosed as closed:
            raise self._failure(closed) from None

    async def receive(self) -> ServerMessage:
        """The next message of a type that we know."""
        while True:
            try:
                message = parse_server_message(self._options.codec, await self._websocket.recv())
            except ConnectionClosed as closed:
                raise self._failure(closed) from None
            except ValueError as problem:
                text = f"bad message from the server: {problem}"
                raise ConnectionFailed("garbled", text, self.invite.host) from None
            if message:
                return message

    async def expect(self, type_: str | None = None) -> Any:
        """The next message, or the next of this type. Raises Refused if an error comes first."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._options.heartbeat * 3):
                while (message := await self.receive())["type"] != "error":
                    if type_ in (None, message["type"]):
                        return message
                raise Refused(message)
        raise ConnectionFailed("lost", "the server did not answer", self.invite.host)

    async def ask(self, request: ClientMessage) -> Any:
        """The answer to a request, on a link that is at no table."""
        await self.send(request)
        return await self.expect()

    async def close(self) -> None:
        await self._websocket.close()

    def _failure(self, closed: ConnectionClosed) -> ConnectionFailed:
        if closed.rcvd and closed.rcvd.code == CloseCode.REPLACED:
            return ConnectionFailed("replaced", "this seat was resumed elsewhere", self.invite.host)
        return ConnectionFailed("lost", "the link to the server was lost", self.invite.host)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


async def greet(invite: Invite, ssl: SSLContext | None) -> tuple[Invite, Hello]:
    """The invite with the scheme that its server answers to, and that server's `hello`."""
    async with await Link.open(invite, LinkOptions(ssl=ssl)) as link:
        return link.invite, link.hello


def trust(ca: str | None = None) -> SSLContext:
    """The system's certificate authorities, and any in this PEM file. Raises OSError."""
    context = truststore.SSLContext(PROTOCOL_TLS_CLIENT)
    if ca:
        context.load_verify_locations(ca)
    return context


def will_pass(problem: Problem) -> bool:
    """Whether the same attempt may succeed later."""
    if isinstance(problem, Refused):
        return "retry_after_ms" in problem.error
    return problem.reason not in ("old_server", "replaced", "garbled")


async def persist(
    attempt: Callable[[], Awaitable[Answer]],
    passes: Callable[[Problem], bool] = will_pass,
    on_wait: Callable[[Problem], None] = lambda problem: None,
) -> Answer:
    """Repeat an attempt, at growing pauses, while `passes` says that its problem is temporary."""
    failures = 0
    while True:
        try:
            return await attempt()
        except (ConnectionFailed, Refused) as problem:
            if not passes(problem):
                raise
            on_wait(problem)
            asked = problem.error.get("retry_after_ms", 0) if isinstance(problem, Refused) else 0
        await asyncio.sleep(asked / 1000 + pause(failures))
        failures += 1


def pause(failures: int) -> float:
    """Seconds to wait: partly random, so that clients do not all return at once after a restart."""
    return min(_FIRST_PAUSE * 2.0 ** min(failures, 10), _LONGEST_PAUSE) * random.uniform(0.5, 1)


async def _dial_any_scheme(invite: Invite, options: LinkOptions) -> tuple[Invite, ClientConnection]:
    first, *others = invite._candidates()
    try:
        return first, await _dial(first, options)
    except ConnectionFailed as failure:
        # A bad certificate is never a reason to try without TLS.
        if not others or failure.reason not in ("unreachable", "not_ladri"):
            raise
        try:
            return others[0], await _dial(others[0], options)
        except ConnectionFailed as second:
            raise second if second.reason == "certificate" else failure from None


async def _dial(invite: Invite, options: LinkOptions) -> ClientConnection:
    url = urlsplit(invite.server)
    proxy = None
    try:
        proxy = None if _is_local(url.hostname or "") else get_proxy(parse_uri(str(invite)))
        return await connect(
            str(invite),
            subprotocols=[Subprotocol(options.codec.subprotocol)],
            compression=None,
            proxy=proxy,
            open_timeout=options.heartbeat / 2,
            ping_interval=options.heartbeat / 3,
            ping_timeout=options.heartbeat * 2 / 3,
            close_timeout=min(1, options.heartbeat / 3),
            max_size=16 * 2**20,
            logger=_SILENT,
            ssl=(options.ssl or trust()) if url.scheme == "wss" else None,
        )
    except (OSError, ImportError, WebSocketException, ValueError) as problem:
        raise ConnectionFailed(*_diagnose(problem, invite, bool(proxy)), invite.host) from None


def _diagnose(problem: Exception, invite: Invite, proxied: bool) -> tuple[Reason, str]:
    match problem:
        case SSLCertVerificationError():
            return "certificate", f"{invite.host} is not trusted: {problem.verify_message}"
        case ImportError():
            return "proxy", "a SOCKS proxy needs the package python-socks"
        case InvalidProxy():  # str(problem) would show the proxy's password
            return "proxy", f"the proxy's address is wrong: {problem.msg}"
        case ProxyError():
            return "proxy", str(problem)
        case OSError() if proxied and not isinstance(problem, SSLError):
            return "proxy", "the proxy does not answer"
        case socket.gaierror():
            return "unknown_host", f"there is no host {invite.host}"
        case OSError():
            return "unreachable", f"nothing answers at {invite.server}"
        case InvalidStatus():
            status = problem.response.status_code
            busy = status == 429 or status >= 500
            return "busy" if busy else "not_ladri", f"{invite.server} answered HTTP {status}"
    return "not_ladri", f"{invite.server} is not a ladri server"


def _is_local(host: str) -> bool:
    """Whether this host is on our own machine or network, where a proxy could not reach it."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return host == "localhost" or host.endswith((".localhost", ".local"))
