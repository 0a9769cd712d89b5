"""One decision of `hard`: a trained network, run in plain Python, scores each candidate."""

import json
from functools import cache
from importlib.resources import files
from operator import mul
from random import Random

from typing_extensions import TypedDict

from protocol.actions import Action
from protocol.house_rules import HouseRules
from server.bots.candidates import candidates
from server.bots.hard.features import Situation
from server.bots.hard.wealth import Appraiser
from server.bots.memory import Memory
from server.bots.sight import Sight
from server.game.deck import Deck

Layer = list[list[float]]  # for each unit, its bias and then its weights


class Weights(TypedDict):
    trunk: list[Layer]  # reads the position
    inputs: dict[str, Layer]  # by group of actions: adds a candidate's features to that
    outputs: dict[str, list[float]]  # by group: makes a score of the sum


def choose_by_policy(sight: Sight, rng: Random) -> Action:
    actions = candidates(sight, rng)
    if len(actions) == 1:
        return actions[0]
    deck = Deck(sight.cards)
    memory = Memory(deck, len(sight.view["players"]), sight.history)
    position = Situation(sight.view, sight.seat, memory, Appraiser(deck))
    weights = trained_weights(nearest_game(sight.view["house_rules"]))
    scored = scores(weights, position.features(), [*map(position.describe, actions)])
    return actions[scored.index(max(scored))]


def nearest_game(rules: HouseRules) -> str:
    """Of the two games that have a network, the one that these rules are more like."""
    long_build = rules["cards_to_end"] - sum(rules["safe_levels"]) >= 7
    return "draft" if long_build and not rules["guess_hint"] else "quick"


@cache
def trained_weights(game: str) -> Weights:
    """`python -m bench.bots.train` writes them."""
    path = files(__package__).joinpath("weights", f"{game}.json")
    weights: Weights = json.loads(path.read_bytes())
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
    """Inputs beyond the last weight are ignored, as the draft's network lacks some."""
    inputs = [1.0, *map(float, inputs)]
    return [sum(map(mul, unit, inputs)) for unit in layer]
