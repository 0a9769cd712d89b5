"""What every command for players does around its own work: a terminal, signals, last words."""

import asyncio
import getpass
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import urlsplit

import click
from rich.text import Text

from client_cli.authority import load_ca
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, Dialling
from client_cli.stored import Unreadable
from client_cli.table.trouble import explain
from client_cli.terminal import Terminal, make_terminal
from client_cli.terminal.base import encodable
from client_cli.words import Words
from ladri.signals import run_until_signalled
from protocol.errors import Refused
from protocol.text import MAX_NAME, clean, is_code, normal_code


class Stop(Exception):
    """The command cannot go on. `text` is the one line that says why."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.plain)
        self.text = text


class Conversation:
    def __init__(self, lang: str | None, plain: bool) -> None:
        self.terminal: Terminal = make_terminal(lang, plain)
        self.words: Words = self.terminal.words
        self.server = ""  # for messages about a failed connection

    def run(self, work: Callable[[], Awaitable[None]]) -> None:
        """Ctrl-C is a way to finish, not a failure."""
        try:
            run_until_signalled(work)
        except (KeyboardInterrupt, asyncio.CancelledError):
            return
        except BrokenPipeError:
            raise  # click ends quietly
        except Stop as stop:
            text = stop.text
        except (ConnectionFailed, Refused, Unreadable) as problem:
            text = explain(self.words, problem, self.server)
        except OSError as problem:
            text = self.words("file.failed", why=problem)
        else:
            return
        click.echo(encodable(text.plain), err=True)
        sys.exit(1)

    def invite(self, pasted: tuple[str, ...], with_code: bool = True) -> Invite:
        text = " ".join(pasted)
        try:
            invite = Invite.parse(text)
        except ValueError:
            raise Stop(
                self.words("start.bad_invite" if with_code else "start.bad_server")
            ) from None
        if with_code and not invite.code:
            key = "start.code_alone" if is_code(normal_code(text)) else "start.bad_invite"
            raise Stop(self.words(key, code=normal_code(text)))
        self.server = urlsplit(invite.server).netloc
        return invite

    def name(self, given: str | None) -> str:
        if given is None:
            with suppress(OSError, KeyError, ImportError, ValueError):
                return clean(getpass.getuser().title()[: MAX_NAME - 2])
            return self.words.phrases["start.anonymous"]
        with suppress(ValueError):
            if len(name := clean(given)) <= MAX_NAME:
                return name
        raise Stop(self.words("start.bad_name", most=MAX_NAME))

    def dialling(self, ca: str | None) -> Dialling:
        if ca is None:
            return Dialling()
        try:
            return Dialling(ssl=load_ca(ca))
        except OSError:
            raise Stop(self.words("start.bad_ca", path=ca)) from None
