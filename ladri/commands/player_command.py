"""What every command for players does around its own work: arguments, signals, exit status."""

import asyncio
import getpass
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

from client_cli.failures import UserError, explain
from client_cli.invite import Invite, secret_in
from client_cli.link import trust
from client_cli.table.invitation import Invitation
from client_cli.table.stay import Setup
from client_cli.terminal import make_terminal
from client_cli.terminal_client import TerminalClient
from ladri.processes.signals import run_until_signalled
from protocol.text import MAX_NAME, clean, is_code, normal_code

_SHORTEST_KEY = 32


class PlayerCommand:
    def __init__(self, lang: str | None, plain: bool) -> None:
        self.terminal = make_terminal(lang, plain)
        self.words = self.terminal.words

    def run(self, work: Callable[[], Awaitable[None]]) -> None:
        """Ctrl-C is a way to finish, not a failure. Any failure is one line, and status 1."""
        try:
            run_until_signalled(work)
        except (KeyboardInterrupt, asyncio.CancelledError):
            return
        except BrokenPipeError:
            raise  # click ends quietly
        except Exception as problem:
            self.terminal.warn(explain(self.words, problem))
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

    def setup(self, ca: str | None = None, qr: bool = False) -> Setup:
        try:
            return Setup(self.terminal, ca, trust(ca) if ca else None, Invitation(qr=qr))
        except OSError:
            raise UserError(self.words("start.bad_ca", path=ca)) from None

    def client(self, ca: str | None = None, qr: bool = False) -> TerminalClient:
        return TerminalClient(self.setup(ca, qr))

    async def link_devices(self, link: str, ca: str | None) -> None:
        """Open the private link from another device: ask, join the two keys, and list the games."""
        client, words = self.client(ca), self.words
        if len(other := secret_in(link, "key") or "") < _SHORTEST_KEY:
            raise UserError(words("start.cut_link"))
        server = await client.meet(self.invite(link, with_code=False).at(""))
        self.terminal.say(words("player.link_sure"))
        if await self.terminal.agrees(words("ask.link", where=server.host)):
            await client.ask(server, {"type": "link_keys", "key": client.player.key, "to": other})
            self.terminal.say(words("player.linked"), *(await client.my_games()).lines(words, []))
