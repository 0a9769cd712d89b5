"""Fit `hard`'s judge to self_play.py's records: python bench/bots/fit_judge.py FILE...

Needs numpy. One hidden layer, trained by Adam on TD(lambda) returns.
"""

import json
import sys
from pathlib import Path

import numpy as np

UNITS, EPOCHS, BATCH, LAMBDA, DECAY = 24, 14, 1024, 0.7, 2e-5
WEIGHTS = Path(__file__).parents[2] / "server" / "bots" / "judge.json"


def sigmoid(x):
    return 1 / (1 + np.exp(-np.clip(x, -30, 30)))


def returns(estimates, outcomes, weight):
    """Each row's target: a blend of the later rows' estimates and the game's outcome."""
    ends = np.flatnonzero(outcomes >= 0)
    targets, rows = outcomes.copy(), ends
    while len(rows := rows[(rows > 0) & (outcomes[rows - 1] < 0)] - 1):
        targets[rows] = weight * targets[rows + 1] + (1 - weight) * estimates[rows + 1]
    return targets


def fit(inputs, sides, outcomes):
    rng = np.random.default_rng(0)
    hidden = rng.normal(0, inputs.shape[1] ** -0.5, (inputs.shape[1], UNITS)).astype("f")
    output = rng.normal(0, 0.1, UNITS).astype("f")
    moments = [[np.zeros_like(p), np.zeros_like(p)] for p in (hidden, output)]
    truth, learned = returns(outcomes, outcomes, 1.0), len(inputs) * 19 // 20
    for epoch in range(EPOCHS + 1):
        estimates = sigmoid(sides * (np.maximum(inputs @ hidden, 0) @ output))
        print(f"epoch {epoch}: held-out squared error", np.mean((estimates - truth)[learned:] ** 2))
        if epoch == EPOCHS:
            break
        targets = returns(estimates, outcomes, max(LAMBDA, 1 - epoch / 10))
        rate = 0.004 * (1 - epoch / EPOCHS) ** 2 + 0.0001
        for rows in np.array_split(rng.permutation(learned), learned // BATCH):
            x, side = inputs[rows], sides[rows]
            levels = np.maximum(x @ hidden, 0)
            error = (sigmoid(side * (levels @ output)) - targets[rows]) * side / len(rows)
            slopes = x.T @ (np.outer(error, output) * (levels > 0)), levels.T @ error
            for weights, slope, (mean, square) in zip(
                (hidden, output), slopes, moments, strict=True
            ):
                slope += DECAY * weights
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope**2 - square)
                weights -= rate * mean / (np.sqrt(square) + 1e-8)
    return hidden, output


def main(paths):
    data = np.concatenate([np.fromfile(path, "f") for path in paths])
    data = data.reshape(-1, int(data[0]) + 1)  # each row begins with its length
    measures, sides, outcomes = data[:, 1:-2], data[:, -2].copy(), data[:, -1].copy()
    centre, spread = measures.mean(0, "d"), measures.std(0, "d") + 0.05
    inputs = np.ones((len(data), len(centre) + 1), "f")
    inputs[:, :-1] = measures
    inputs[:, :-1] -= centre.astype("f")
    inputs[:, :-1] /= spread.astype("f")
    hidden, output = fit(inputs, sides, outcomes)
    scaled = hidden[:-1] / spread[:, None]
    units = np.vstack([scaled, hidden[-1] - centre @ scaled, output]).T.round(4).tolist()
    WEIGHTS.write_text("[\n" + ",\n".join(json.dumps(unit) for unit in units) + "\n]\n")


if __name__ == "__main__":
    main(sys.argv[1:])
