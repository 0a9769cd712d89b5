"""Whole games between bots, as the messages that their players send."""

from functools import cache
from random import Random
from typing import NamedTuple

from protocol.client_messages import BotLevel
from protocol.shuffle import fixed_secret
from protocol.views import Deal
from server.bots.levels import LEVELS
from server.bots.sight import Sight
from server.game.deck_file import built_in
from server.game.legality import canonical
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game
from server.game.views import view

SEATS = 4
SEED = 1

_GAMES = 30
_RANDOM_MOVES = 0.03  # This share of moves is random, so that games from one deal soon differ.


class Move(NamedTuple):
    round: int
    seat: int
    act: dict[str, object]


Script = list[Move]


@cache
def scripts(level: BotLevel) -> list[Script]:
    """Different games, all from the deal of `--seed SEED`."""
    return [_play(level, Random(number)) for number in range(_GAMES)]


def _play(level: BotLevel, rng: Random) -> Script:
    script, deck, secret = [], built_in("standard"), fixed_secret(SEED)
    deal: Deal = {"commitment": None, "secret": secret, "randomness": [None] * SEATS}
    game = new_game(deck, deal)
    while (seat := game.to_act) is not None:
        choose = LEVELS["random" if rng.random() < _RANDOM_MOVES else level]
        action = choose(Sight(deck.cards, seat, view(game, seat), offers(game), []), rng)
        act = {"type": "act", "step": game.step, "action": action}
        script.append(Move(game.round, seat, act))
        apply(game, canonical(action))
    return script
