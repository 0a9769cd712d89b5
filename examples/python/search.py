"""A strategy that searches: it tries a few moves in games that agree with all it has seen."""

import math
import random
from itertools import islice

import ladri

LATE = 3  # search once a player is this few cards from ending the game, so play-outs are short
SAMPLES = 12  # games imagined for each decision
EDGE = 0.1  # what a move must gain in a play-out, on average, to replace the usual one
HOPELESS = -0.25  # a move that falls this far behind in all gets no more play-outs


class Search:
    """Plays as `normal`, unless another move does clearly better in the play-outs."""

    def __init__(self) -> None:
        self.states: list[ladri.State] = []

    def __call__(self, state: ladri.State, cards: ladri.Catalogue) -> ladri.Action:
        self.states.append(state)
        samples = ladri.sample_games(self.states, cards)
        usual = next(samples).suggest("normal")
        view = state["view"]
        most = max(sum(safe["cards"] for safe in player["safes"]) for player in view["players"])
        if most < view["house_rules"]["cards_to_end"] - LATE:
            return usual

        # Every move meets the same games and the same luck, so that only the move differs.
        trials = [(game, random.random()) for game in islice(samples, SAMPLES)]
        to_beat = [play_out(game, usual, luck) + EDGE for game, luck in trials]

        def gain(move: ladri.Action) -> float:
            total = 0.0
            for (game, luck), mark in zip(trials, to_beat, strict=True):
                total += play_out(game, move, luck) - mark
                if total < HOPELESS:
                    break
            return total

        others = [random.choice(list(ladri.all_actions([offer]))) for offer in state["offers"]]
        return max([usual, *others], key=lambda move: 0 if move == usual else gain(move))


def play_out(sample: ladri.LocalGame, move: ladri.Action, luck: float) -> float:
    """How the mover ends, from -1 to 1, if `normal` plays every seat after this move."""
    game, seat, rng = sample.copy(), sample.to_act, random.Random(luck)
    assert seat is not None
    game.act(move)
    while game.to_act is not None:
        game.act(game.suggest("normal", rng))
    scores = game.scores
    lead = scores.pop(seat) - max(scores)
    return math.tanh(lead / 10)  # a sure win is worth more than a chance of a large one
