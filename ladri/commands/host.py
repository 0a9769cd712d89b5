"""`ladri host`."""

import re
from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import deck_option
from ladri.commands.options import (
    bot_options,
    ca_option,
    name_option,
    public_url_option,
    terminal_options,
)
from server.gateway.settings import DEFAULT_PORT

if TYPE_CHECKING:
    from protocol.client_messages import BotLevel
    from server.game.deck import Deck

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}


def _seconds(ctx: object, param: object, text: str | None) -> int | None:
    if text is None:
        return None
    from protocol.client_messages import LONGEST_CLOCK

    if found := re.fullmatch(r"(\d{1,7}) ?([smhd]?)", text.strip().lower(), re.ASCII):
        seconds = int(found[1]) * _UNITS[found[2]]
        if 1 <= seconds <= LONGEST_CLOCK:
            return seconds
    raise click.BadParameter("give a time from 1s to 7d, such as 90s, 5m, 12h or 3d")


@click.command()
@click.option(
    "--seats",
    type=click.IntRange(2, 4),
    default=4,
    show_default=True,
    help="Yours included. You can start before all are taken.",
)
@click.option("--bots", type=click.IntRange(0, 3), default=0, help="Give this many seats to bots.")
@bot_options
@name_option
@click.option(
    "--clock",
    metavar="TIME",
    callback=_seconds,
    help="Time for each decision, after which a bot makes it: 90s, 5m, or up to 7d.",
)
@click.option(
    "--stand-ins/--no-stand-ins",
    default=True,
    show_default=True,
    help="Whether the others may have a bot play for someone who is away or slow.",
)
@click.option(
    "--share",
    is_flag=True,
    help="Get an invite that works from anywhere, through Cloudflare. Needs cloudflared.",
)
@public_url_option
@click.option("--qr", is_flag=True, help="Show the invite as a QR code too.")
@click.option("--public", is_flag=True, help="List the table in `ladri tables`. It gets a clock.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"Listen on this port.  [default: {DEFAULT_PORT}, or any if that is taken]",
)
@deck_option()
@click.option("--server", metavar="URL", help="Make the table on this server, not on this machine.")
@ca_option
@terminal_options
def host(
    seats: int,
    bots: int,
    level: "BotLevel",
    bot_delay: float | None,
    name: str | None,
    clock: int | None,
    stand_ins: bool,
    share: bool,
    public_url: str | None,
    qr: bool,
    public: bool,
    port: int | None,
    deck: "Deck | None",
    server: str | None,
    ca: str | None,
    lang: str | None,
    plain: bool,
) -> None:
    """Make a table, and print the invite for your friends."""
    if bots >= seats:
        raise click.UsageError(f"{seats} seats leave room for {seats - 1} --bots at most.")
    if server and any(option is not None for option in (port, bot_delay)):
        raise click.UsageError("With --server, the server sets --port and --bot-delay.")
    if share + bool(public_url) + bool(server) > 1:
        raise click.UsageError("Choose one of --share, --public-url and --server.")

    from client_cli.seats import OwnServer, SavedSeat, TableSetup, new_token
    from ladri.commands.player_command import PlayerCommand
    from server.game.deck_file import name_or_text

    cli = PlayerCommand(lang, plain)

    async def work() -> None:
        table = TableSetup(seats, [level] * bots, public, clock, stand_ins)
        seat = SavedSeat("", cli.name(name), new_token(), table, ca=ca)
        if server:
            table.deck, table.deck_text = name_or_text(deck)
            await cli.client(ca, qr).play(seat, cli.invite(server, with_code=False).at(""))
            return
        from ladri.hosting.embedded_server import bot_delay_for, play_embedded

        delay = bot_delay_for(cli.terminal, bot_delay)
        own = OwnServer(True, bot_delay=delay, tunnel=share, public_url=public_url)
        # A public URL leads to one port, so we cannot fall back on another.
        usual = [DEFAULT_PORT] if public_url else [0] if share else [DEFAULT_PORT, 0]
        await play_embedded(cli.setup(qr=qr), seat, own, usual if port is None else [port], deck)

    cli.run(work)
