"""From a URL's path to a file of the browser client, under any prefix."""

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

_CONTENT_TYPES = {
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
    "txt": "text/plain; charset=utf-8",
    "woff2": "font/woff2",
}
# After the code there may be a slash, and whatever a chat program stuck to the link.
_INVITE = re.compile(r"/[tT]/[^/]+(/(?:[^\w/%]|%\w\w)*)?$")
_HOST = re.compile(r"[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?")


class Asset(NamedTuple):
    content_type: str
    body: bytes
    headers: dict[str, str]


def find(path: str, host: str) -> Asset | None:
    """`path` has no query. `host` is the request's Host header, as the client sent it."""
    _, versioned, name = path.partition(f"/{_folder()}/")
    if versioned:
        return _static().get(name)
    if invite := _INVITE.search(path):
        up = "../../" if invite[1] else "../"
    elif path.endswith("/"):
        up = ""
    else:
        return None
    headers = {"Content-Security-Policy": _policy(host), "Referrer-Policy": "no-referrer"}
    return Asset("text/html; charset=utf-8", _page(up), headers)


def _policy(host: str) -> str:
    # Some versions of Safari do not count a WebSocket to the page's own host as 'self'.
    sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) else ""
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        f"connect-src 'self'{sockets}; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types lit-html"
    )


@cache
def _page(up: str) -> bytes:
    """`up` leads from the page to the prefix, which a proxy may have hidden from us."""
    static = up + _folder()
    # Naming every module here spares a round trip for each level of imports.
    modules = [name for name in _static() if name.endswith(".js")]
    links = "\n".join(f'<link rel="modulepreload" href="{static}/{name}">' for name in modules)
    page = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    return page.substitute(static=static, links=links).encode()


@cache
def _folder() -> str:
    """Named after what is in it, so that a browser can keep its files for good."""
    return "static/" + sha256(b"".join(each.body for each in _static().values())).hexdigest()[:12]


@cache
def _static() -> dict[str, Asset]:
    bodies = dict(_read(files(__package__).joinpath("static"), ""))
    # Each file costs a connection, so the stylesheet's parts go out as one, in order of name.
    parts = sorted(name for name in bodies if name.endswith(".css"))
    bodies["styles/all.css"] = b"\n".join(map(bodies.pop, parts))
    # A card whose name is not the English one is a deck author's own, and is not translated.
    names = {key: name for key, name in phrases("en").items() if key.startswith("card.")}
    for language in LANGUAGES:
        words = {"phrases": phrases(language, "page"), "english": names}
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
