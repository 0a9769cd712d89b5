"""The policy and its critic in numpy, with their gradients.

server/bots/hard/policy.py is the policy's forward pass again, in plain Python.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from server.bots.hard.features import GROUPS, MOST_ACTION_FEATURES, POSITION_FEATURES

Array = NDArray[Any]


@dataclass
class Decisions:
    """Positions, and all their candidates end to end."""

    positions: Array
    counts: Array  # of candidates, for each position
    groups: Array
    actions: Array  # each candidate's features: a 1 for the bias, then padded with zeros

    @cached_property
    def starts(self) -> Array:
        return np.array(np.cumsum(self.counts) - self.counts)

    @classmethod
    def joined(cls, parts: list["Decisions"]) -> "Decisions":
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def select(self, rows: Array) -> "Decisions":
        counts = self.counts[rows]
        shift = self.starts[rows] - (np.cumsum(counts) - counts)
        candidates = np.arange(counts.sum()) + np.repeat(shift, counts)
        return Decisions(
            self.positions[rows], counts, self.groups[candidates], self.actions[candidates]
        )


class Layers:
    """Dense layers, with ReLU between them."""

    def __init__(self, rng: np.random.Generator, *sizes: int) -> None:
        self.weights = [_random(rng, (2 / a) ** 0.5, a, b) for a, b in pairwise(sizes)]
        self.weights[-1] *= 0.3
        self.biases = [np.zeros(size, np.float32) for size in sizes[1:]]
        self.parameters = self.weights + self.biases

    def forward(self, inputs: Array) -> Array:
        self._inputs: list[Array] = []
        for weights, bias in zip(self.weights, self.biases, strict=True):
            inputs = np.maximum(inputs, 0) if self._inputs else inputs
            self._inputs.append(inputs)
            inputs = inputs @ weights + bias
        return inputs

    def backward(self, slope: Array) -> list[Array]:
        """The gradients of `parameters`, from that of the last `forward`'s outputs."""
        of_weights, of_biases = list[Array](), list[Array]()
        for weights, inputs in zip(self.weights[::-1], self._inputs[::-1], strict=True):
            of_weights.insert(0, inputs.T @ slope)
            of_biases.insert(0, slope.sum(0))
            slope = (slope @ weights.T) * (inputs > 0)
        return of_weights + of_biases


class Policy:
    """A candidate scores `outputs[group] . relu(trunk(position) + inputs[group] . features)`."""

    def __init__(self, rng: np.random.Generator) -> None:
        width = 40
        self.trunk = Layers(rng, POSITION_FEATURES, 80, 48, width)
        self.inputs = _random(rng, 0.3, len(GROUPS), 1 + MOST_ACTION_FEATURES, width)
        self.outputs = _random(rng, 0.03, len(GROUPS), width)
        self.parameters = [*self.trunk.parameters, self.inputs, self.outputs]

    def forward(self, batch: Decisions) -> Array:
        """The log of each candidate's probability."""
        context = self.trunk.forward(batch.positions)
        owners = np.repeat(np.arange(len(batch.counts)), batch.counts)
        scores = np.empty(len(owners), np.float32)
        self._batch, self._by_group = batch, []
        for group in np.unique(batch.groups):
            rows = np.flatnonzero(batch.groups == group)
            features = batch.actions[rows]
            hidden = np.maximum(context[owners[rows]] + features @ self.inputs[group], 0)
            scores[rows] = hidden @ self.outputs[group]
            self._by_group.append((group, rows, features, hidden))
        scores -= np.maximum.reduceat(scores, batch.starts)[owners]
        return scores - np.log(np.add.reduceat(np.exp(scores), batch.starts))[owners]

    def backward(self, slope: Array) -> list[Array]:
        """The gradients of `parameters`, from that of the last `forward`'s scores."""
        of_inputs, of_outputs = np.zeros_like(self.inputs), np.zeros_like(self.outputs)
        of_context = np.empty((len(slope), self.outputs.shape[1]), np.float32)
        for group, rows, features, hidden in self._by_group:
            of_outputs[group] = slope[rows] @ hidden
            of_hidden = np.outer(slope[rows], self.outputs[group]) * (hidden > 0)
            of_inputs[group] = features.T @ of_hidden
            of_context[rows] = of_hidden
        of_trunk = self.trunk.backward(np.add.reduceat(of_context, self._batch.starts))
        return [*of_trunk, of_inputs, of_outputs]

    def exported(self) -> dict[str, object]:
        """As server/bots/hard/policy.py reads it: a row for each unit, its bias first."""
        trunk = zip(self.trunk.weights, self.trunk.biases, strict=True)
        return {
            "trunk": [_rounded(np.vstack([bias, weights]).T) for weights, bias in trunk],
            "inputs": dict(zip(GROUPS, _rounded(self.inputs.transpose(0, 2, 1)), strict=True)),
            "outputs": dict(zip(GROUPS, _rounded(self.outputs), strict=True)),
        }


class Adam:
    def __init__(self, parameters: list[Array]) -> None:
        self.parameters, self.steps = parameters, 0
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]

    def descend(self, gradients: list[Array], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for parameter, gradient, mean, square in zip(
            self.parameters, gradients, self.means, self.squares, strict=True
        ):
            # The tiny terms keep idle weights from decaying into subnormals, which are slow.
            mean += 0.1 * (gradient - mean) + 1e-20
            square += 0.001 * (gradient * gradient - square) + 1e-20
            parameter -= rate * mean / (np.sqrt(square) + 1e-7)


def _random(rng: np.random.Generator, spread: float, *shape: int) -> Array:
    return rng.normal(0, spread, shape).astype(np.float32)


def _rounded(array: Array) -> Any:
    return array.astype(float).round(3).tolist()
