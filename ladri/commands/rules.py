"""`ladri rules`."""

import click

from ladri.commands.options import terminal_options


@click.command()
@terminal_options
def rules(lang: str | None, plain: bool) -> None:
    """Explain the game in brief, with the standard deck."""
    from rich.text import Text

    from client_cli.drawing.naming import Naming
    from client_cli.table.reference import TOPICS, describe_card
    from client_cli.terminal import make_terminal
    from server.game.deck_file import standard_deck
    from server.game.state import RULES_VERSION

    terminal = make_terminal(lang, plain)
    for topic in ("outline", *TOPICS):
        terminal.say(
            *terminal.words(f"rules.{topic}", stir=terminal.words.stir(RULES_VERSION)).split(),
            Text(),
        )
    naming = Naming(terminal.words, standard_deck().cards)
    terminal.say(*(describe_card(naming, id_) for id_ in naming.cards))
