"""One seeded game between bots, played without a server."""

from collections.abc import Iterator, Sequence
from random import Random

from protocol.shuffle import fixed_secret
from server.bots.sight import Bot, Sight
from server.game.deck import Deck
from server.game.offers import offers
from server.game.rules import apply
from server.game.state import Game
from server.game.turns import new_game
from server.game.views import events, view


def play(deck: Deck, bots: Sequence[Bot], seed: int) -> Iterator[Game]:
    """The game after the deal and after each move: one object, which changes.

    The bots are in turn order: the first sits wherever the lot falls.
    """
    seats = range(len(bots))
    secret = fixed_secret(seed)
    game = new_game(deck, {"commitment": None, "secret": secret, "randomness": [None] * len(bots)})
    seated = [bots[(seat - game.turn) % len(bots)] for seat in seats]
    rngs = [Random(f"{seed} {seat}") for seat in seats]
    histories = [events(game.news, seat) for seat in seats]
    yield game
    while (seat := game.to_act) is not None:
        sight = Sight(deck.cards, seat, view(game, seat), offers(game), histories[seat])
        apply(game, seated[seat](sight, rngs[seat]))
        for listener in seats:
            histories[listener] += events(game.news, listener)
        yield game
