"""Plain HTTP: health, metrics, the specification, the rules and the page, under any prefix."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.http11 import Request, Response

from protocol.errors import Refused
from protocol.text import normal_code
from server.game.deck_file import BUILT_IN, built_in
from server.gateway.addresses import AddressReader, Guesses
from server.gateway.http import header, plain, response
from server.tables.handlers import Handlers
from server.tables.node import Interrupted
from server.web import assets
from server.words import choose_language, rulebook, translate

_ONE_AT_A_TIME = ThreadPoolExecutor(1)
_STATUS_FOR = {"no_such_table": HTTPStatus.NOT_FOUND, "rate_limited": HTTPStatus.TOO_MANY_REQUESTS}


class Routes:
    def __init__(self, handlers: Handlers, addresses: AddressReader, guesses: Guesses) -> None:
        self._handlers, self._addresses, self._guesses = handlers, addresses, guesses
        self._node = handlers.registry.node
        self._prefix = urlsplit(self._node.settings.public_url or "").path.rstrip("/")

    async def answer(self, request: Request, peer: str, address: str | None) -> Response:
        if request.method not in ("GET", "HEAD"):
            allowed = {"Allow": "GET, HEAD"}
            return plain(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD.", allowed)
        # A proxy's access rules stop reading at a "#", so a path with one could slip past them.
        if "#" in request.path:
            return plain(HTTPStatus.BAD_REQUEST, "A request's target has no fragment.")
        answer = await self._route(request, peer, address)
        if request.method == "HEAD":
            answer.body = b""
        return answer

    async def _route(self, request: Request, peer: str, address: str | None) -> Response:
        (path, _, query), headers = request.path.partition("?"), request.headers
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
        if name == "rules":
            return await self._rulebook(dict(parse_qsl(query)), address)
        if folder == "schema" and (body := (await _specification()).get(name)):
            kind = "application/json" if name.endswith(".json") else "text/plain; charset=utf-8"
            return response(kind, body, {"Access-Control-Allow-Origin": "*"})
        gzip = "gzip" in header(headers, "Accept-Encoding")
        if asset := assets.find(path, header(headers, "Host"), gzip):
            return response(*asset)
        return plain(HTTPStatus.NOT_FOUND, "Nothing is here. An invite ends in /t/CODE.")

    async def _rulebook(self, query: dict[str, str], address: str | None) -> Response:
        language, deck = choose_language(query.get("language", "")), self._node.settings.deck
        try:
            if "table" in query:
                with self._guesses.trying(address):
                    deck = await self._handlers.deck_of(normal_code(query["table"]))
            elif query.get("deck") in BUILT_IN:
                deck = built_in(query["deck"])
            elif "deck" in query:
                return plain(HTTPStatus.NOT_FOUND, f"The decks are: {', '.join(BUILT_IN)}.")
        except Refused as refused:
            status = _STATUS_FOR.get(refused.code, HTTPStatus.SERVICE_UNAVAILABLE)
            return plain(status, translate(refused.error, language)["message"])
        except Interrupted:
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "That table cannot be read just now.")
        headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        return response("text/html; charset=utf-8", rulebook(language, deck).encode(), headers)


async def _specification() -> dict[str, bytes]:
    return await asyncio.wrap_future(_ONE_AT_A_TIME.submit(_documents))


@cache
def _documents() -> dict[str, bytes]:
    """Generate the schemas, which takes a second of CPU, in another process when first asked.

    A thread would compete with the games for the GIL.
    """
    printed = subprocess.check_output([sys.executable, "-P", "-m", "protocol.specification"])
    return {name: text.encode() for name, text in json.loads(printed).items()}
