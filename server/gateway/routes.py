"""Plain HTTP: health, metrics, the specification and the browser client, under any prefix."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from server.monitoring import Metrics
from server.web import assets

_ONE_AT_A_TIME = ThreadPoolExecutor(1)


async def answer(request: Request, metrics: Metrics) -> Response:
    if request.method not in ("GET", "HEAD"):
        return plain(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD.", {"Allow": "GET, HEAD"})
    if "#" in request.path:  # a proxy's rules would stop reading there, and we would not
        return plain(HTTPStatus.BAD_REQUEST, "A request's target has no fragment.")
    host = ",".join(request.headers.get_all("Host"))
    response = await _route(request.path.partition("?")[0], host, metrics)
    if request.method == "HEAD":
        response.body = b""
    return response


def plain(status: HTTPStatus, text: str, extra: dict[str, str] | None = None) -> Response:
    return _response("text/plain; charset=utf-8", f"{text}\n".encode(), extra or {}, status)


async def _route(path: str, host: str, metrics: Metrics) -> Response:
    *_, folder, name = f"/{path}".split("/")
    if name == "healthz":
        return plain(HTTPStatus.OK, "ok")
    if name == "metrics":
        return _response(CONTENT_TYPE_LATEST, generate_latest(metrics.registry), {})
    if folder == "schema" and (body := (await _specification()).get(name)):
        kind = "application/json" if name.endswith(".json") else "text/plain; charset=utf-8"
        anyone = {"Access-Control-Allow-Origin": "*"}
        return _response(kind, body, anyone)
    if asset := assets.find(path, host):
        return _response(*asset)
    return plain(HTTPStatus.NOT_FOUND, "Nothing is here. An invite ends in /t/CODE.")


async def _specification() -> dict[str, bytes]:
    return await asyncio.wrap_future(_ONE_AT_A_TIME.submit(_documents))


@cache
def _documents() -> dict[str, bytes]:
    """They take a second of CPU: too long for every start, or to share the GIL with the games."""
    printed = subprocess.check_output([sys.executable, "-P", "-m", "protocol.specification"])
    return {name: text.encode() for name, text in json.loads(printed).items()}


def _response(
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
