"""One socket to a server. It does not outlive a fault: `Connection` does."""

import asyncio
import ipaddress
import logging
import socket
from dataclasses import dataclass
from ssl import SSLCertVerificationError, SSLContext, SSLError
from typing import Any, Literal, Self
from urllib.parse import urlsplit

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
    "replaced",
    "garbled",
]

# The library's debug log would print frames, and so tokens; its errors come with tracebacks.
_SILENT = logging.Logger("ladri.link", logging.CRITICAL + 1)


class ConnectionFailed(Exception):
    """The server cannot be reached or used. `reason` is a stable word for why."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True)
class LinkOptions:
    """How to reach servers."""

    codec: Codec = MSGPACK
    ssl: SSLContext | None = None
    heartbeat: float = 12.0  # a silent link is given up after this long, and a second to close


class Link:
    def __init__(self, invite: Invite, websocket: ClientConnection, options: LinkOptions) -> None:
        self.invite = invite
        self.hello: Hello | None = None
        self._websocket = websocket
        self._options = options

    @classmethod
    async def open(cls, invite: Invite, options: LinkOptions) -> Self:
        first, *others = invite._candidates()
        try:
            return cls(first, await _dial(first, options), options)
        except ConnectionFailed as failure:
            # A bad certificate is never a reason to try without TLS.
            if not others or failure.reason not in ("unreachable", "not_ladri"):
                raise
            try:
                return cls(others[0], await _dial(others[0], options), options)
            except ConnectionFailed as second:
                raise second if second.reason == "certificate" else failure from None

    async def send(self, message: ClientMessage) -> None:
        codec = self._options.codec
        try:
            await self._websocket.send(codec.encode(message), text=codec.text)
        except ConnectionClosed as closed:
            raise _failure(closed) from None

    async def receive(self) -> ServerMessage:
        """The next message of a type that we know, other than `hello`."""
        while True:
            try:
                message = parse_server_message(self._options.codec, await self._websocket.recv())
            except ConnectionClosed as closed:
                raise _failure(closed) from None
            except ValueError as problem:
                raise ConnectionFailed(
                    "garbled", f"bad message from the server: {problem}"
                ) from None
            if message and message["type"] == "hello":
                self.hello = message
            elif message:
                return message

    async def expect(self, type_: str) -> Any:
        """The next message of this type. Raises Refused if an error comes first."""
        try:
            async with asyncio.timeout(self._options.heartbeat * 3):
                while (message := await self.receive())["type"] != type_:
                    if message["type"] == "error":
                        raise Refused(message)
        except TimeoutError:
            raise ConnectionFailed("lost", "the server did not answer") from None
        return message

    async def supports(self, feature: str) -> bool:
        """Only before anything else is sent, since it may wait for an answer of its own."""
        if self.hello is None:
            await self.send({"type": "ping"})
            await self.expect("pong")
        return self.hello is not None and feature in self.hello["features"]

    async def close(self) -> None:
        await self._websocket.close()


async def ask(invite: Invite, question: ClientMessage, answer: str, ssl: SSLContext | None) -> Any:
    """Send one message on a socket of its own, and return the answer of the given type."""
    link = await Link.open(invite, LinkOptions(ssl=ssl))
    try:
        await link.send(question)
        return await link.expect(answer)
    finally:
        await link.close()


async def _dial(invite: Invite, options: LinkOptions) -> ClientConnection:
    url = urlsplit(invite.server)
    tls: dict[str, Any] = {"ssl": options.ssl} if url.scheme == "wss" and options.ssl else {}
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
            **tls,
        )
    except SSLCertVerificationError as problem:
        text = f"the certificate of {url.netloc} is not trusted: {problem.verify_message}"
        raise ConnectionFailed("certificate", text) from None
    except ImportError:
        raise ConnectionFailed("proxy", "a SOCKS proxy needs the package python-socks") from None
    except InvalidProxy as problem:  # its full text has the proxy's password
        raise ConnectionFailed("proxy", f"the proxy's address is wrong: {problem.msg}") from None
    except ProxyError as problem:
        raise ConnectionFailed("proxy", str(problem)) from None
    except OSError as problem:
        if proxy and not isinstance(problem, SSLError):
            raise ConnectionFailed("proxy", "the proxy does not answer") from None
        if isinstance(problem, socket.gaierror):
            raise ConnectionFailed("unknown_host", f"there is no host {url.hostname}") from None
        raise ConnectionFailed("unreachable", f"nothing answers at {invite.server}") from None
    except InvalidStatus as problem:
        status = problem.response.status_code
        reason: Reason = "busy" if status == 429 or status >= 500 else "not_ladri"
        raise ConnectionFailed(reason, f"{invite.server} answered HTTP {status}") from None
    except (WebSocketException, ValueError):
        raise ConnectionFailed("not_ladri", f"{invite.server} is not a ladri server") from None


def _is_local(host: str) -> bool:
    """Whether a proxy from the environment could not reach this host."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return host == "localhost" or host.endswith((".localhost", ".local"))


def _failure(closed: ConnectionClosed) -> ConnectionFailed:
    if closed.rcvd and closed.rcvd.code == CloseCode.REPLACED:
        return ConnectionFailed("replaced", "this seat was resumed elsewhere")
    return ConnectionFailed("lost", "the link to the server was lost")
