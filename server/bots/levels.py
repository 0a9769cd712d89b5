"""The bot levels, by name."""

from random import Random

from protocol.actions import Action
from protocol.client_messages import BotLevel
from server.bots.candidates import any_action
from server.bots.hard.policy import choose_by_policy
from server.bots.normal import choose_normally
from server.bots.sight import Bot, Sight


def choose_randomly(sight: Sight, rng: Random) -> Action:
    return any_action(rng.choice(sight.offers), rng)


LEVELS: dict[BotLevel, Bot] = {
    "random": choose_randomly,
    "normal": choose_normally,
    "hard": choose_by_policy,
}
