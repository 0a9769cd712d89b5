"""The bot levels, by name."""

from random import Random

from protocol.actions import Action, make_action
from protocol.client_messages import BotLevel
from server.bots.normal import choose_normally
from server.bots.sight import Bot, Sight


def choose_randomly(sight: Sight, rng: Random) -> Action:
    offer = rng.choice(sight.offers)
    return make_action(offer, {name: rng.choice(vs) for name, vs in offer["options"].items()})


LEVELS: dict[BotLevel, Bot] = {
    "random": choose_randomly,
    "normal": choose_normally,
    "hard": choose_normally,
}
