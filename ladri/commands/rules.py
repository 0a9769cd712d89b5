"""`ladri rules`."""

import click

from ladri.commands.options import terminal_options


@click.command()
@terminal_options
def rules(lang: str | None, plain: bool) -> None:
    """Explain the game in brief, with the standard deck."""
    from rich.text import Text

    from client_cli.drawing.naming import Naming
    from client_cli.table.reference import describe_card, rules_by_topic
    from client_cli.terminal import make_terminal
    from server.game.deck_file import built_in
    from server.words import catalogue, topics

    terminal, deck = make_terminal(lang, plain), built_in("standard")
    language = terminal.words.language
    naming = Naming(terminal.words, catalogue(deck, language), deck.house_rules)
    for lines in rules_by_topic(naming, topics(deck.house_rules, language)).values():
        terminal.say(*lines, Text())
    terminal.say(*(describe_card(naming, id_) for id_ in naming.cards))
