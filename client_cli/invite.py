"""Invites and server addresses, as people paste them."""

import re
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import unquote, urlsplit

from protocol.text import normal_code

_SCHEMES = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}
_WRAPPING = " \t\r\n\u00a0\u200b\ufeff\"'`<>()“”‘’«».,;!"
# The whole command that a host passed on, perhaps with a prompt before it and flags after it.
_COMMAND = re.compile(
    r"(?:\$\s*)?ladri\s+(?:join|watch)\s(.*?)(?:\s--|$)", re.IGNORECASE | re.DOTALL
)


@dataclass(frozen=True)
class Invite:
    """A server's address and, unless `code` is empty, a table there. `str()` gives its URL."""

    server: str
    code: str = ""
    _scheme_guessed: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def parse(cls, text: "str | Invite") -> Self:
        """Read an invite or a server's address. Raises ValueError if it is neither."""
        if isinstance(text, Invite):
            return cls(text.server, text.code, text._scheme_guessed)
        if command := _COMMAND.match(text.strip(_WRAPPING)):
            text = command[1]
        text = "".join(text.strip(_WRAPPING).split())
        guessed = "://" not in text
        try:
            url = urlsplit(f"//{text}" if guessed else text)
            port = url.port  # raises if it is not one
            scheme = ("ws" if port else "wss") if guessed else _SCHEMES[url.scheme]
            if not (url.hostname or "").encode("idna") or not unquote(text).isprintable():
                raise ValueError
        except (KeyError, ValueError):
            raise ValueError("an invite looks like ws://example.org:7171/t/CODE") from None
        path, code = url.path.rstrip("/"), ""
        if table := re.fullmatch(r"(.*)/[tT]/([^/]+)", path):
            path, code = table[1], normal_code(unquote(table[2]))
        return cls(f"{scheme}://{url.netloc}{path}", code, guessed)

    def __str__(self) -> str:
        return f"{self.server}/t/{self.code}" if self.code else f"{self.server}/"

    @property
    def link(self) -> str:
        """The same invite for a browser."""
        return "http" + str(self).removeprefix("ws")

    def at(self, code: str) -> Self:
        """Another table on the same server."""
        return replace(self, code=code)

    def _candidates(self) -> list[Self]:
        """What to try, in order: both schemes if the text named none."""
        scheme, rest = self.server.split("://", 1)
        schemes = [scheme, {"ws": "wss", "wss": "ws"}[scheme]] if self._scheme_guessed else [scheme]
        return [type(self)(f"{each}://{rest}", self.code) for each in schemes]
