"""The trained network, in plain Python. `python -m bench.bots.train` writes its weights."""

import json
from functools import cache
from importlib.resources import files
from operator import mul

from typing_extensions import TypedDict

Layer = list[list[float]]  # for each unit, its bias and then its weights


class Weights(TypedDict):
    trunk: list[Layer]  # reads the position
    inputs: dict[str, Layer]  # by group of actions: adds a candidate's features to that
    outputs: dict[str, list[float]]  # by group: makes a score of the sum


@cache
def trained_weights() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def scores(
    weights: Weights, position: list[float], actions: list[tuple[str, list[float]]]
) -> list[float]:
    """For each action, the log of how likely the policy is to choose it, plus a constant."""
    first, *later = weights["trunk"]
    context = _through(first, position)
    for layer in later:
        context = _through(layer, [unit if unit > 0 else 0.0 for unit in context])
    found = []
    for group, features in actions:
        units = zip(
            context,
            _through(weights["inputs"][group], features),
            weights["outputs"][group],
            strict=True,
        )
        found.append(sum([(a + b) * weight for a, b, weight in units if a + b > 0]))
    return found


def _through(layer: Layer, inputs: list[float]) -> list[float]:
    inputs = [1.0, *map(float, inputs)]
    return [sum(map(mul, unit, inputs)) for unit in layer]
