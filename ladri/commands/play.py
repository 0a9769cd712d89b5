"""`ladri play`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import deck_option
from ladri.commands.options import bot_options, name_option, terminal_options

if TYPE_CHECKING:
    from protocol.client_messages import BotLevel
    from server.game.deck import Deck


@click.command()
@click.option(
    "--bots", type=click.IntRange(1, 3), default=2, show_default=True, help="How many rivals."
)
@bot_options
@name_option
@deck_option()
@terminal_options
def play(
    bots: int,
    level: "BotLevel",
    bot_delay: float | None,
    name: str | None,
    deck: "Deck | None",
    lang: str | None,
    plain: bool,
) -> None:
    """Play against bots, right now."""
    from client_cli.seats import OwnServer, SavedSeat, TableSetup, new_token
    from ladri.hosting.embedded_server import pace, play_embedded
    from ladri.hosting.player_command import PlayerCommand

    cli = PlayerCommand(lang, plain)

    async def work() -> None:
        seat = SavedSeat("", cli.name(name), new_token(), TableSetup(bots + 1, [level] * bots))
        own = OwnServer(shared=False, bot_delay=pace(cli, bot_delay))
        await play_embedded(cli, seat, own, [0], deck)

    cli.run(work)
