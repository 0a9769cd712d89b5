"""Look for better weights for `normal`: python bench/bots/fit_habits.py GAMES

Each seat plays with every weight nudged up or down at random, and the weights then move towards
the winner's. It prints where they end. The walk is noisy, and a weight that matters little just
drifts, so a proposal is worth adopting only if it then beats the present weights at each table
size, which the last lines measure.
"""

import sys
from random import Random

from ladri.simulator.report import interval
from server.bots import habits
from server.bots.match import play
from server.bots.normal import choose_by_habit
from server.game.deck_file import standard_deck
from server.game.turns import outcome

RATE = 0.012
PRESENT = {name: value for name, value in vars(habits).items() if name.isupper()}
NUDGE = {name: max(abs(value) / 4, 0.1) for name, value in PRESENT.items()}


def shares(weights, seed):
    """Of one game's win, for each set of weights, in turn order."""

    def bot(own):
        def choose(sight, rng):
            vars(habits).update(own, LEAD=max(own["LEAD"], 1), TRAINING=max(own["TRAINING"], 0))
            return choose_by_habit(sight, rng)

        return choose

    match = play(standard_deck(), [bot(own) for own in weights], seed)
    first = next(match).turn
    *_, game = match
    winners = outcome(game)["winners"]
    places = [(seat - first) % len(weights) for seat in winners]
    return [places.count(place) / len(places) for place in range(len(weights))]


def fit(games):
    rng, weights = Random(0), dict(PRESENT)
    for seed in range(games):
        seats = rng.choice([2, 2, 3, 4])
        nudges = [{n: rng.choice((-by, by)) for n, by in NUDGE.items()} for _ in range(seats)]
        tried = [{name: weights[name] + nudge[name] for name in weights} for nudge in nudges]
        for nudge, share in zip(nudges, shares(tried, seed), strict=True):
            for name in weights:
                weights[name] += RATE * (share - 1 / seats) * nudge[name]
    return weights


def compare(weights, seats, games):
    wins = 0
    for number in range(games):
        table = [weights if place == number % seats else PRESENT for place in range(seats)]
        wins += shares(table, -1 - number)[number % seats]
    low, high = interval(wins, games)
    print(f"# against the present weights at {seats} seats it wins {low:.1%} to {high:.1%}")


if __name__ == "__main__":
    count = int(sys.argv[1])
    proposal = fit(count)
    for name, value in proposal.items():
        print(f"{name} = {value:.2f}")
    for size in 2, 3, 4:
        compare(proposal, size, max(count // 20, 1))
