"""Record positions for fit_judge.py: python bench/bots/self_play.py FILE GAMES SEED

The players are `normal` bots that now and then make another of `hard`'s candidate moves, so that
the judge also learns what comes of the moves that `normal` avoids.
"""

import sys
from array import array
from pathlib import Path
from random import Random

from server.bots.candidates import candidates
from server.bots.match import play
from server.bots.measures import Measures
from server.bots.normal import choose_by_habit
from server.bots.outlook import par_value
from server.game.deck_file import standard_deck

WANDER = 0.08


def choose(sight, rng):
    if rng.random() < WANDER:
        return rng.choice(candidates(sight, rng))
    return choose_by_habit(sight, rng)


def record(seed):
    """For one pair of players, a row a turn: the measures, who of the two is first, and at the
    last row the outcome for seat 0 (-1 before it)."""
    rng, deck = Random(seed), standard_deck()
    seats, par, rows = rng.choice([2, 2, 2, 2, 2, 2, 3, 4]), par_value(deck.cards), []
    rival = rng.randrange(1, seats)
    for game in play(deck, [choose] * seats, seed):
        if game.phase == "turn" and rng.random() < 1 / seats:
            leads = not 0 < game.turn <= rival
            pair = (0, rival) if leads else (rival, 0)
            rows.append([*Measures(game, par).of_pair(*pair), 1 if leads else -1, -1])
    margin = game.score(0) - game.score(rival)
    if rows:
        rows[-1][-1] = (margin > 0) + (margin == 0) / 2
    return rows


if __name__ == "__main__":
    path, games, first = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    with path.open("wb") as file:
        for seed in range(first, first + games):
            for row in record(seed):
                array("f", [len(row), *row]).tofile(file)
