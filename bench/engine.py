"""What each call of a search costs, in the middle of two-seat games: python -m bench.engine"""

from collections import defaultdict
from functools import partial
from random import Random
from statistics import median
from time import process_time
from timeit import timeit

from ladri import LocalGame, sample_games

GAMES, STEP, CALLS = 15, 40, 100


def costs(seed: int) -> dict[str, float]:
    game, rng = LocalGame(2, seed), Random(seed)
    while game.step < STEP:
        game.act(game.suggest("normal", rng))
    action = game.suggest("normal", rng)
    sampling = partial(sample_games, [game.state(0, after=-1)], game.cards)
    calls = {
        "copy": game.copy,
        "copy and act": lambda: game.copy().act(action),
        "decision": game.decision,
        "sample_games": sampling,
        "each sample": sampling().__next__,
        "suggest normal": partial(game.suggest, "normal", rng),
        "suggest hard": partial(game.suggest, "hard", rng),
    }
    return {
        name: timeit(call, timer=process_time, number=CALLS) / CALLS for name, call in calls.items()
    }


def main() -> None:
    seconds = defaultdict(list)
    for seed in range(GAMES):
        for name, cost in costs(seed).items():
            seconds[name].append(cost)
    for name, each in seconds.items():
        print(f"{name:<15} {median(each) * 1000:6.3f} ms")


if __name__ == "__main__":
    main()
