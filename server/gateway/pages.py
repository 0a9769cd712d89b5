"""Plain HTTP: health, metrics, the specification and the browser client, under any prefix."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from protocol.specification import documents
from server.monitoring import Metrics


def answer(request: Request, metrics: Metrics) -> Response:
    if request.method not in ("GET", "HEAD"):
        return plain(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD.", {"Allow": "GET, HEAD"})
    response = _route(request.path.partition("?")[0], metrics)
    if request.method == "HEAD":
        response.body = b""
    return response


def plain(status: HTTPStatus, text: str, extra: dict[str, str] | None = None) -> Response:
    return _response("text/plain; charset=utf-8", f"{text}\n".encode(), extra or {}, status)


def _route(path: str, metrics: Metrics) -> Response:
    *_, folder, name = f"/{path}".split("/")
    if name == "healthz":
        return plain(HTTPStatus.OK, "ok")
    if name == "metrics":
        return _response(CONTENT_TYPE_LATEST, generate_latest(metrics.registry), {})
    if folder == "schema" and name in documents():
        anyone = {"Access-Control-Allow-Origin": "*"}
        return _response("application/json", documents()[name].encode(), anyone)
    if not name or folder in ("t", "T"):
        page, policy = _page()
        headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"}
        return _response("text/html; charset=utf-8", page, headers)
    return plain(HTTPStatus.NOT_FOUND, "Nothing is here. An invite ends in /t/CODE.")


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


@cache
def _page() -> tuple[bytes, str]:
    """The page, and a policy that lets only its own style and script run."""
    page = files("server.gateway").joinpath("page.html").read_text("utf-8")

    def allow(tag: str) -> str:
        (source,) = re.findall(f"<{tag}>(.*?)</{tag}>", page, re.DOTALL)
        return f"{tag}-src 'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"

    return page.encode(), (
        f"default-src 'none'; {allow('script')}; {allow('style')}; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
