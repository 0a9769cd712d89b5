"""From a URL's path to a file of the browser client, under any prefix."""

import gzip
import json
import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template
from typing import NamedTuple

from protocol.words import LANGUAGES, phrases
from server.web.bundle import bundle

_CONTENT_TYPES = {
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "txt": "text/plain; charset=utf-8",
    "webmanifest": "application/manifest+json",
    "woff2": "font/woff2",
}
# A service worker controls only the pages at or below its own URL, and a browser knows an installed
# app by its manifest. So these two lie beside the front page, at URLs that no release changes.
_AT_THE_ROOT = ("service-worker.js", "manifest.webmanifest")
# After the code there may be a slash, and whatever a chat program stuck to the link.
_INVITE = re.compile(r"/[tT]/[^/]+(/(?:[^\w/%]|%\w\w)*)?$")
_HOST = re.compile(r"[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?")


class Asset(NamedTuple):
    content_type: str
    body: bytes
    headers: dict[str, str]


def find(path: str, host: str, compress: bool = False) -> Asset | None:
    """`path` has no query. `host` is the request's Host header, as the client sent it."""
    if (asset := _find(path, host)) is None:
        return None
    body, headers = asset.body, asset.headers | {"Vary": "Accept-Encoding"}
    if compress:
        body, headers["Content-Encoding"] = _compressed(body), "gzip"
    return Asset(asset.content_type, body, headers)


def _find(path: str, host: str) -> Asset | None:
    _, versioned, name = path.partition(f"/{_folder()}/")
    if versioned:
        return _static().get(name)
    headers = {"Content-Security-Policy": _policy(host), "Referrer-Policy": "no-referrer"}
    if (name := path.rpartition("/")[2]) in _AT_THE_ROOT and (asset := _static().get(name)):
        body = asset.body.replace(b"$static", _folder().encode())
        return Asset(asset.content_type, body, headers)
    if invite := _INVITE.search(path):
        root = "../../" if invite[1] else "../"
    elif path.endswith("/"):
        root = ""
    else:
        return None
    return Asset("text/html; charset=utf-8", _page(root), headers)


@cache
def _compressed(body: bytes) -> bytes:
    return gzip.compress(body, 6, mtime=0)


def _policy(host: str) -> str:
    # Some versions of Safari do not count a WebSocket to the page's own host as 'self'.
    sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) else ""
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        f"connect-src 'self'{sockets}; base-uri 'none'; form-action 'none'; "
        "worker-src 'self'; manifest-src 'self'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types lit-html service-worker"
    )


@cache
def _page(root: str) -> bytes:
    """`root` is the relative path from the page up to the prefix, which a proxy may hide."""
    page = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    return page.substitute(root=root, static=root + _folder()).encode()


@cache
def _folder() -> str:
    """The static files' URL path. It holds their hash, so a browser can cache them for good."""
    return "static/" + sha256(b"".join(each.body for each in _static().values())).hexdigest()[:12]


@cache
def _static() -> dict[str, Asset]:
    bodies = dict(_read(files(__package__).joinpath("static"), ""))
    # Each file costs a connection, so our modules go out as one, and so do the stylesheet's parts.
    apart = ("vendor/", *_AT_THE_ROOT)
    modules = [name for name in bodies if name.endswith(".js") and not name.startswith(apart)]
    bodies["main.js"] = bundle({name: bodies.pop(name) for name in modules}, "main.js")
    parts = sorted(name for name in bodies if name.endswith(".css"))
    bodies["styles/all.css"] = b"\n".join(map(bodies.pop, parts))
    for language in LANGUAGES:
        words = {"phrases": phrases(language, "page")}
        bodies[f"words/{language}.json"] = json.dumps(words, ensure_ascii=False).encode()
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return {
        name: Asset(content_type, body, headers)
        for name, body in sorted(bodies.items())
        if (content_type := _CONTENT_TYPES.get(name.rpartition(".")[2]))
    }


def _read(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_bytes()
