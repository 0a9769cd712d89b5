"""The one HTTP request that each connection begins with, and the making of responses."""

from http import HTTPStatus

import h11
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeaderValue
from websockets.http11 import Request, Response

from server.gateway.connection import Connection

_MAX_BYTES = 32 * 1024
_MAX_HEADERS = 128


class BadRequest(Exception):
    def __init__(self, status: HTTPStatus, text: str) -> None:
        self.response = plain(status, text)


async def read_request(connection: Connection) -> Request:
    """Read the request line and headers, but no body. Raises BadRequest.

    `websockets` has a parser too, but it drops a request with a body and refuses a big cookie.
    """
    parser, size, lines = h11.Connection(h11.SERVER, max_incomplete_event_size=_MAX_BYTES), 0, 0
    # Lines are counted as they come, since thousands of headers would be slow to parse.
    while size < _MAX_BYTES and lines <= _MAX_HEADERS + 1:
        chunk = (await connection.read())[: _MAX_BYTES - size]
        size, lines = size + len(chunk), lines + chunk.count(b"\n")
        with connection.queue.measuring(connection.address):
            parser.receive_data(bytes(chunk))
            try:
                event = parser.next_event()
            except h11.RemoteProtocolError:
                raise BadRequest(HTTPStatus.BAD_REQUEST, "That is not an HTTP request.") from None
            if isinstance(event, h11.ConnectionClosed):
                raise ConnectionResetError
            if isinstance(event, h11.Request):
                if len(event.headers) > _MAX_HEADERS:
                    break
                connection.unread[:0] = parser.trailing_data[0]
                return _for_websockets(event)
    limits = f"A request may have {_MAX_BYTES} bytes and {_MAX_HEADERS} headers."
    raise BadRequest(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, limits)


def _for_websockets(request: h11.Request) -> Request:
    try:
        headers = Headers((name.decode(), text.decode("latin-1")) for name, text in request.headers)
    except InvalidHeaderValue:
        raise BadRequest(HTTPStatus.BAD_REQUEST, "A header has a control character.") from None
    version = f"HTTP/{request.http_version.decode()}"
    return Request(request.target.decode(), headers, request.method.decode(), version)


def header(headers: Headers, name: str) -> str:
    """All the header's values, with commas between. Empty if there are none."""
    return ",".join(headers.get_all(name))


def plain(status: HTTPStatus, text: str, extra: dict[str, str] | None = None) -> Response:
    return response("text/plain; charset=utf-8", f"{text}\n".encode(), extra or {}, status)


def response(
    content_type: str, body: bytes, extra: dict[str, str], status: HTTPStatus = HTTPStatus.OK
) -> Response:
    headers = {
        "Content-Type": content_type,
        "Content-Length": str(len(body)),
        "Connection": "close",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status, status.phrase, Headers(headers | extra), body)
