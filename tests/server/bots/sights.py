"""What a bot is given, for the bots' tests."""

from random import Random

from server.bots.match import play
from server.bots.sight import Sight
from server.game.offers import offers
from server.game.views import events, view


def sight_of(game, history=()):
    seat = game.to_act
    return Sight(game.deck.cards, seat, view(game, seat), offers(game), list(history))


def choice(bot, game, seed=0):
    return bot(sight_of(game), Random(seed))


def decisions(deck, bots, seed):
    """A game at each decision, with the sight of the seat that must decide."""
    histories = [[] for _ in bots]
    for game in play(deck, bots, seed):
        for seat, history in enumerate(histories):
            history += events(game.news, seat)
        if game.to_act is not None:
            yield game, sight_of(game, histories[game.to_act])
