"""Games for the tests of the tools for programmers."""

from random import Random

from ladri import LocalGame

# Every effect that there is: those of the standard deck, and those that only `classic` has.
EVERY_CARD = LocalGame(deck="classic").cards | LocalGame().cards


def steps(game, seed, levels=("normal", "normal", "random")):
    """The same game at each step before its end. Some moves are random, to reach odd corners."""
    rng = Random(seed)
    while game.to_act is not None:
        yield game
        game.act(game.suggest(rng.choice(levels), rng))


def finished(seats=2, seed=1, deck="standard"):
    game = LocalGame(seats, seed, deck)
    for _ in steps(game, seed):
        pass
    return game
