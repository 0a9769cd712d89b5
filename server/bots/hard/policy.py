"""One decision of `hard`."""

from random import Random

from protocol.actions import Action
from server.bots.candidates import candidates
from server.bots.hard.features import Situation
from server.bots.hard.inference import scores, trained_weights
from server.bots.hard.wealth import Appraiser
from server.bots.memory import Memory
from server.bots.sight import Sight
from server.game.deck import Deck


def choose_by_policy(sight: Sight, rng: Random) -> Action:
    actions = candidates(sight, rng)
    if len(actions) == 1:
        return actions[0]
    deck = Deck(sight.cards)
    memory = Memory(deck, len(sight.view["players"]), sight.history)
    position = Situation(sight.view, sight.seat, memory, Appraiser(deck))
    scored = scores(trained_weights(), position.features(), [*map(position.describe, actions)])
    return actions[scored.index(max(scored))]
