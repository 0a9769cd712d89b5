"""`ladri host`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import deck_option
from ladri.options import bot_options, ca_option, name_option, terminal_options

if TYPE_CHECKING:
    from protocol.client_messages import BotLevel
    from server.game.deck import Deck

_USUAL_PORT = 7171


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
    metavar="SECONDS",
    type=click.IntRange(1, 86_400),
    help="Time for each decision, after which a bot makes it.",
)
@click.option("--public", is_flag=True, help="List the table in `ladri tables`. It gets a clock.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"Listen on this port.  [default: {_USUAL_PORT}, or any if that is taken]",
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
    if server and any(option is not None for option in (port, deck, bot_delay)):
        raise click.UsageError("With --server, the server sets --port, --deck and --bot-delay.")

    from client_cli.seats import NewTable, OwnServer, SavedSeat, new_token
    from client_cli.table.visit import Visit
    from ladri.commands.conversation import Conversation

    talk = Conversation(lang, plain)

    async def work() -> None:
        table = NewTable(seats, [level] * bots, public, clock)
        seat = SavedSeat("", talk.name(name), new_token(), table, ca=ca)
        if server:
            invite = talk.invite((server,), with_code=False)
            await Visit(talk.terminal, talk.dialling(ca)).play(seat, invite.at(""))
            return
        from ladri.commands.own_server import pace, play_at_home

        own = OwnServer(shared=True, bot_delay=pace(talk, bot_delay))
        await play_at_home(talk, seat, own, [_USUAL_PORT, 0] if port is None else [port], deck)

    talk.run(work)
