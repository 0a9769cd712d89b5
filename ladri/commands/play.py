"""`ladri play`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import deck_option
from ladri.commands.options import bot_options, name_option, terminal_options

if TYPE_CHECKING:
    from protocol.client_messages import BotLevel
    from server.game.deck import Deck

_GAMES = ("quick", "standard")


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
    """Play against bots, right now.

    Without --deck you are asked which game; with piped input, it is the draft's.
    """
    from client_cli.seats import OwnServer, SavedSeat, TableSetup, new_token
    from ladri.commands.player_command import PlayerCommand
    from ladri.hosting.embedded_server import bot_delay_for, play_embedded

    cli = PlayerCommand(lang, plain)
    terminal, words = cli.terminal, cli.words

    async def work() -> None:
        table = TableSetup(bots + 1, [level] * bots)
        seat = SavedSeat("", cli.name(name), new_token(), table)
        if deck is None and terminal.interactive:
            games = [words(f"deck.{game}") + ". " + words(f"deck.{game}_about") for game in _GAMES]
            if (index := await terminal.choose(words("ask.game"), games)) is None:
                return
            table.deck = _GAMES[index]
        own = OwnServer(shared=False, bot_delay=bot_delay_for(terminal, bot_delay))
        await play_embedded(cli.setup(), seat, own, [0], deck)

    cli.run(work)
