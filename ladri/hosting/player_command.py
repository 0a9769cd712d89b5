"""What every command for players does around its own work: arguments, signals, exit status."""

import asyncio
import getpass
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ssl import SSLContext
from urllib.parse import urlsplit

import click

from client_cli.authority import load_ca
from client_cli.failures import UserError, explain
from client_cli.invite import Invite
from client_cli.table.controller import ClientSetup
from client_cli.table.invitation import Invitation
from client_cli.terminal import make_terminal
from client_cli.terminal.base import encodable
from client_cli.terminal_client import TerminalClient
from ladri.processes.signals import run_until_signalled
from protocol.text import MAX_NAME, clean, is_code, normal_code


class PlayerCommand:
    def __init__(self, lang: str | None, plain: bool) -> None:
        self.terminal = make_terminal(lang, plain)
        self.words = self.terminal.words
        self._server = ""  # for messages about a failed connection

    def run(self, work: Callable[[], Awaitable[None]]) -> None:
        """Ctrl-C is a way to finish, not a failure. Any failure is one line, and status 1."""
        try:
            run_until_signalled(work)
        except (KeyboardInterrupt, asyncio.CancelledError):
            return
        except BrokenPipeError:
            raise  # click ends quietly
        except Exception as problem:
            click.echo(encodable(explain(self.words, problem, self._server).plain), err=True)
            sys.exit(1)

    def invite(self, text: str, with_code: bool = True) -> Invite:
        try:
            invite = Invite.parse(text)
        except ValueError:
            key = "start.bad_invite" if with_code else "start.bad_server"
            raise UserError(self.words(key)) from None
        if with_code and not invite.code:
            key = "start.code_alone" if is_code(normal_code(text)) else "start.bad_invite"
            raise UserError(self.words(key, code=normal_code(text)))
        self._server = urlsplit(invite.server).netloc
        return invite

    def name(self, given: str | None) -> str:
        if given is None:
            with suppress(OSError, KeyError, ImportError, ValueError):
                return clean(getpass.getuser().title()[: MAX_NAME - 2])
            return self.words.phrases["start.anonymous"]
        with suppress(ValueError):
            if len(name := clean(given)) <= MAX_NAME:
                return name
        raise UserError(self.words("start.bad_name", most=MAX_NAME))

    def ssl(self, ca: str | None) -> SSLContext | None:
        try:
            return None if ca is None else load_ca(ca)
        except OSError:
            raise UserError(self.words("start.bad_ca", path=ca)) from None

    def client(self, ca: str | None = None, invitation: Invitation | None = None) -> TerminalClient:
        setup = ClientSetup(self.terminal, ca, self.ssl(ca), invitation or Invitation())
        return TerminalClient(setup)
