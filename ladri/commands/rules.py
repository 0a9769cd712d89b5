"""`ladri rules`."""

from typing import TYPE_CHECKING

import click

from ladri.commands.deck_option import deck_option
from ladri.commands.options import terminal_options

if TYPE_CHECKING:
    from server.game.deck import Deck


@click.command()
@deck_option()
@terminal_options
def rules(deck: "Deck | None", lang: str | None, plain: bool) -> None:
    """Explain the game in brief, with a deck's cards and house rules."""
    from rich.text import Text

    from client_cli.drawing.naming import Naming
    from client_cli.table.reference import describe_card, rules_by_topic
    from client_cli.terminal import make_terminal
    from server.game.deck_file import built_in
    from server.words import catalogue, topics

    terminal, deck = make_terminal(lang, plain), deck or built_in("standard")
    language = terminal.words.language
    naming = Naming(terminal.words, catalogue(deck, language), deck.house_rules)
    for lines in rules_by_topic(naming, topics(deck.house_rules, language)).values():
        terminal.say(*lines, Text())
    terminal.say(*(describe_card(naming, id_) for id_ in naming.cards))
