"""The bot levels, by name."""

from random import Random

from protocol.actions import Action, make_action
from server.bots.hard import choose_by_search
from server.bots.normal import choose_by_habit
from server.bots.sight import Bot, Sight


def choose_randomly(sight: Sight, rng: Random) -> Action:
    offer = rng.choice(sight.offers)
    return make_action(offer, {name: rng.choice(vs) for name, vs in offer["options"].items()})


LEVELS: dict[str, Bot] = {
    "random": choose_randomly,
    "normal": choose_by_habit,
    "hard": choose_by_search,
}
