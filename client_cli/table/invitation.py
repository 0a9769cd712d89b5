"""What a player passes on: the invite, the private links to their seat and games, and QR codes."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from rich.text import Text

from client_cli.invite import Invite, command_line, command_with_invite, private_link
from client_cli.players import Player
from client_cli.terminal import Terminal


@dataclass(frozen=True)
class Invitation:
    """How others reach a table. `servers` are our own server's addresses, the likeliest first."""

    servers: Sequence[str] = ()
    qr: bool = False  # whether the invite always comes with its QR code
    moved: bool = False  # whether the guests of a game under way need it again

    def show(self, terminal: Terminal, known: Invite, ca: str | None, qr: bool = False) -> None:
        words, invite = terminal.words, self._invite(known)
        terminal.say(words("lobby.friends_run"))
        terminal.show_to_copy(command_with_invite("join", invite, ca))
        if ca:
            terminal.say(words("lobby.ca", path=command_line(ca)))
        _show_link(terminal, words("lobby.friends_open"), invite.link, qr or self.qr)
        if others := [Invite(server).host for server in self.servers[1:]]:
            terminal.say(words("lobby.other_addresses", addresses=words.series(others)))

    def show_seat(
        self, terminal: Terminal, known: Invite, token: str, qr: bool = False, whose: str = ""
    ) -> None:
        """The link to our own seat, or to the seat of the guest who is named."""
        words = terminal.words
        about = words("lobby.relinked", name=whose) if whose else words("company.seat_link")
        about = Text(" ").join([about, words("lobby.link_use")])
        _show_link(terminal, about, private_link(self._invite(known), "seat", token), qr)

    def _invite(self, known: Invite) -> Invite:
        return Invite(self.servers[0], known.code) if self.servers else known


def show_player_link(terminal: Terminal, player: Player, qr: bool) -> None:
    about = Text(" ").join(map(terminal.words, ["player.private_link", "lobby.link_use"]))
    _show_link(terminal, about, private_link(Invite(player.server), "key", player.key), qr)


def _show_link(terminal: Terminal, about: Text, link: str, qr: bool) -> None:
    terminal.say(about)
    terminal.show_to_copy(link)
    if urlsplit(link).hostname in ("127.0.0.1", "localhost", "::1"):
        terminal.say(terminal.words("lobby.local_only"))
    if qr:
        import segno  # imported late, so that the client starts faster

        picture = io.StringIO()
        segno.make_qr(link, error="l").terminal(picture, compact=True, border=2)
        # We force white on black: segno draws the light squares, so a light theme would invert it.
        rows = picture.getvalue().splitlines()
        terminal.say(*(Text(row, "bright_white on black") for row in rows), verbatim=True)
