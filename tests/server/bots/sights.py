"""What a bot is given, and games between bots, for the bots' tests."""

from random import Random

from server.bots.sight import Sight
from server.game.legality import canonical, objection
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game, outcome
from server.game.views import events, view
from tests.server.game.positions import deal


def sight_of(game, history=(), seat=None):
    seat = game.to_act if seat is None else seat
    offered = offers(game) if seat == game.to_act else []
    return Sight(game.deck.cards, seat, view(game, seat), offered, list(history))


def choice(bot, game, seed=0):
    return bot(sight_of(game), Random(seed))


def steps(deck, bots, seed):
    """The one game after the deal and after each move, with each seat's events so far."""
    game, rng = new_game(deck, deal(seed, len(bots))), Random(seed)
    histories = [[] for _ in bots]
    while True:
        for seat, history in enumerate(histories):
            history += events(game.news, seat)
        yield game, histories
        if (seat := game.to_act) is None:
            return
        action = canonical(bots[seat](sight_of(game, histories[seat]), rng))
        assert objection(game, action) is None
        apply(game, action)


def decisions(deck, bots, seed):
    """A game at each decision, with the sight of the seat that must decide."""
    for game, histories in steps(deck, bots, seed):
        if game.to_act is not None:
            yield game, sight_of(game, histories[game.to_act])


def finished(deck, bots, seed):
    """The game at its end, and all that seat 0 saw happen."""
    *_, (game, histories) = steps(deck, bots, seed)
    return game, histories[0]


def wins(deck, bots, games):
    """Those of seat 0, which plays first as often as the lot has it."""
    return sum(outcome(finished(deck, bots, seed)[0])["winners"] == [0] for seed in range(games))
