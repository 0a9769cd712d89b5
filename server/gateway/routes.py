"""Plain HTTP: health, metrics, the specification, the rules and the page, under any prefix."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http import HTTPStatus
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.http11 import Request, Response

from server.gateway.addresses import AddressReader, Guesses
from server.gateway.http import header, plain, response
from server.tables.handlers import Handlers
from server.web import assets

_ONE_AT_A_TIME = ThreadPoolExecutor(1)


class Routes:
    def __init__(self, handlers: Handlers, addresses: AddressReader, guesses: Guesses) -> None:
        self._handlers, self._addresses, self._guesses = handlers, addresses, guesses
        self._node = handlers.registry.node
        self._prefix = urlsplit(self._node.settings.public_url or "").path.rstrip("/")

    async def answer(self, request: Request, peer: str) -> Response:
        if request.method not in ("GET", "HEAD"):
            allowed = {"Allow": "GET, HEAD"}
            return plain(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD.", allowed)
        if "#" in request.path:  # A proxy's rules would stop reading there, and we would not.
            return plain(HTTPStatus.BAD_REQUEST, "A request's target has no fragment.")
        answer = await self._route(request, peer)
        if request.method == "HEAD":
            answer.body = b""
        return answer

    async def _route(self, request: Request, peer: str) -> Response:
        path, headers = request.path.partition("?")[0], request.headers
        *_, folder, name = f"/{path}".split("/")
        if path == self._prefix:
            # The page's links are relative, so its address has to end in a slash.
            return plain(HTTPStatus.FOUND, "Add a slash.", {"Location": f"./{name}/"})
        if name == "healthz":
            return plain(HTTPStatus.OK, "ok")
        if name == "metrics":
            if not self._addresses.may_see_metrics(peer, headers):
                return plain(HTTPStatus.FORBIDDEN, "The metrics are for the server's operator.")
            return response(CONTENT_TYPE_LATEST, generate_latest(self._node.metrics.registry), {})
        if folder == "schema" and (body := (await _specification()).get(name)):
            kind = "application/json" if name.endswith(".json") else "text/plain; charset=utf-8"
            return response(kind, body, {"Access-Control-Allow-Origin": "*"})
        gzip = "gzip" in header(headers, "Accept-Encoding")
        if asset := assets.find(path, header(headers, "Host"), gzip):
            return response(*asset)
        return plain(HTTPStatus.NOT_FOUND, "Nothing is here. An invite ends in /t/CODE.")


async def _specification() -> dict[str, bytes]:
    return await asyncio.wrap_future(_ONE_AT_A_TIME.submit(_documents))


@cache
def _documents() -> dict[str, bytes]:
    """Making them takes a second of CPU, so it is left until someone asks, and to another process.

    In a thread of this one it would compete with the games for the GIL.
    """
    printed = subprocess.check_output([sys.executable, "-P", "-m", "protocol.specification"])
    return {name: text.encode() for name, text in json.loads(printed).items()}
