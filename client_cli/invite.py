"""Invites and private links as people paste them, and the commands that we print to be pasted."""

import re
import shlex
import sys
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Literal, Self
from urllib.parse import quote, unquote, urlsplit

from protocol.text import normal_code

_SCHEMES = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}
_SURROUNDING_MARKS = " \t\r\n\u00a0\"'`<>(){}“”‘’«».,:;!?*…。"
_BEFORE_SCHEME = re.compile(r"^[\W_]+(?=(?:ws|http)s?://)", re.IGNORECASE)
_SPECIAL_IN_QUOTES = re.compile(r"""["$`\\!]""")  # to at least one shell
# The whole command that a host passed on, perhaps with a prompt before it and flags after it.
_COMMAND = re.compile(
    r"(?:\$\s*)?ladri\s+(?:join|watch|resume|games)\s(.*?)(?:\s--|$)", re.IGNORECASE | re.DOTALL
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
        text = _visible_only(text)
        if command := _COMMAND.match(text.strip(_SURROUNDING_MARKS)):
            text = command[1]
        text = _BEFORE_SCHEME.sub("", "".join(text.strip(_SURROUNDING_MARKS).split()))
        guessed = "://" not in text
        try:
            url = urlsplit(f"//{text}" if guessed else text)
            port = url.port  # raises if it is not one
            scheme = ("ws" if port else "wss") if guessed else _SCHEMES[url.scheme]
            printable = _visible_only(unquote(text)).isprintable()
            if not (printable and (url.hostname or "").encode("idna")):
                raise ValueError
        except (KeyError, ValueError):
            raise ValueError("an invite looks like ws://example.org:7171/t/CODE") from None
        path, code = url.path.rstrip("/"), ""
        if table := re.fullmatch(r"(.*)/[tT]/([^/]+)\W*", path):
            code = re.sub(r"[\W_]+$", "", _visible_only(unquote(table[2])))
            path, code = table[1], normal_code(code)
        return cls(f"{scheme}://{url.netloc}{path}", code, guessed)

    def __str__(self) -> str:
        return f"{self.server}/t/{self.code}" if self.code else f"{self.server}/"

    @property
    def link(self) -> str:
        """The same invite for a browser."""
        return "http" + str(self).removeprefix("ws")

    @property
    def host(self) -> str:
        """The server's name, and any port."""
        return urlsplit(self.server).netloc

    def at(self, code: str) -> Self:
        """Another table on the same server."""
        return replace(self, code=code)

    def _candidates(self) -> list[Self]:
        """What to try, in order: both schemes if the text named none."""
        scheme, rest = self.server.split("://", 1)
        schemes = [scheme, {"ws": "wss", "wss": "ws"}[scheme]] if self._scheme_guessed else [scheme]
        return [type(self)(f"{each}://{rest}", self.code) for each in schemes]


def private_link(invite: Invite, kind: Literal["seat", "key"], secret: str) -> str:
    """The secret is in the fragment, which no browser sends to a server or a proxy."""
    return f"{invite.link}#{kind}={quote(secret, safe='')}"


def secret_in(text: str, kind: Literal["seat", "key"]) -> str | None:
    """The token of a seat link, or the key of a player's link."""
    found = re.search(rf"#{kind}=([\w%.~-]*[\w-])", "".join(_visible_only(text).split()), re.ASCII)
    return unquote(found[1]) if found else None


def command_line(*arguments: str) -> str:
    """A command to paste into a Unix shell, PowerShell or cmd.exe."""
    return " ".join(map(_quoted, arguments))


def command_with_invite(command: str, invite: Invite, ca: str | None) -> str:
    # We percent-escape what a shell might interpret, since the address may come from a server.
    address = _SPECIAL_IN_QUOTES.sub(lambda found: quote(found[0]), str(invite))
    return command_line("ladri", command, address, *(["--ca", ca] if ca else []))


def _quoted(argument: str) -> str:
    """Use double quotes wherever they are safe, since cmd.exe knows no single quotes."""
    if re.fullmatch(r"[\w:./-]+", argument):
        return argument
    if sys.platform != "win32" and _SPECIAL_IN_QUOTES.search(argument):
        return shlex.quote(argument)
    return '"{}"'.format(argument.replace('"', '""'))


def _visible_only(text: str) -> str:
    return "".join(char for char in text if unicodedata.category(char) != "Cf")
