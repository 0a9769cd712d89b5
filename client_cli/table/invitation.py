"""What a player passes on: the invite, the link to their own seat, and their QR codes."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from rich.text import Text

from client_cli.invite import Invite, seat_link
from client_cli.shell import command_line, command_with_invite
from client_cli.terminal import Terminal
from client_cli.terminal.base import encodable


@dataclass(frozen=True)
class Invitation:
    """How others reach a table. `servers` are the addresses of ours, the likeliest first."""

    servers: Sequence[str] = ()
    qr: bool = False  # whether the invite always comes with its QR code
    moved: bool = False  # whether the guests of a game under way need it again

    def show(self, terminal: Terminal, known: Invite, ca: str | None, qr: bool = False) -> None:
        words, invite = terminal.words, self._invite(known)
        terminal.say(words("lobby.friends_run"))
        terminal.say(
            words("lobby.command", command=command_with_invite("join", invite, ca)), verbatim=True
        )
        if ca:
            terminal.say(words("lobby.ca", path=command_line(ca)))
        terminal.say(words("lobby.friends_open"))
        terminal.say(words("lobby.link", link=invite.link), verbatim=True)
        if others := [urlsplit(server).netloc for server in self.servers[1:]]:
            terminal.say(words("lobby.other_addresses", addresses=words.series(others)))
        _warn_if_local(terminal, invite)
        if qr or self.qr:
            _show_qr(terminal, invite.link)

    def show_seat(self, terminal: Terminal, known: Invite, token: str, qr: bool = False) -> None:
        words, invite = terminal.words, self._invite(known)
        terminal.say(Text(" ").join([words("company.seat_link"), words("lobby.seat_use")]))
        terminal.say(words("lobby.link", link=seat_link(invite, token)), verbatim=True)
        _warn_if_local(terminal, invite)
        if qr:
            _show_qr(terminal, seat_link(invite, token))

    def _invite(self, known: Invite) -> Invite:
        return Invite(self.servers[0], known.code) if self.servers else known


def _warn_if_local(terminal: Terminal, invite: Invite) -> None:
    if urlsplit(invite.server).hostname in ("127.0.0.1", "localhost", "::1"):
        terminal.say(terminal.words("lobby.local_only"))


def _show_qr(terminal: Terminal, link: str) -> None:
    """Show it last, since it takes up most of a screen."""
    import segno  # only now, to start fast

    picture = io.StringIO()
    segno.make_qr(link, error="l").terminal(picture, compact=True, border=2)
    if encodable("▀▄█") != "▀▄█":
        terminal.say(terminal.words("lobby.no_qr"))
        return
    # The light squares are the ones that are drawn, so the colours cannot be left to the theme.
    rows = picture.getvalue().splitlines()
    terminal.say(*(Text.assemble((row, "bright_white on black")) for row in rows), verbatim=True)
