"""From a URL's path to a file of the browser client, under any prefix."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple


class Asset(NamedTuple):
    content_type: str
    body: bytes
    headers: dict[str, str]


def find(path: str, host: str) -> Asset | None:
    """`path` has no query. `host` is the request's Host header, as the client sent it."""
    *_, folder, name = f"/{path}".split("/")
    return _page() if not name or folder in ("t", "T") else None


@cache
def _page() -> Asset:
    """The page, with a policy that lets only its own style and script run."""
    page = files("server.web").joinpath("page.html").read_text("utf-8")

    def allow(tag: str) -> str:
        (source,) = re.findall(f"<{tag}>(.*?)</{tag}>", page, re.DOTALL)
        return f"{tag}-src 'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"

    policy = (
        f"default-src 'none'; {allow('script')}; {allow('style')}; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"}
    return Asset("text/html; charset=utf-8", page.encode(), headers)
