"""Whole games between bots, as the frames that their players send."""

from random import Random
from typing import NamedTuple

from protocol.client_messages import BotLevel
from protocol.codec import MSGPACK
from protocol.shuffle import fixed_secret
from protocol.views import Deal
from server.bots.levels import LEVELS
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.deck_file import built_in_deck
from server.game.legality import canonical
from server.game.offers import offers
from server.game.rules import apply
from server.game.state import RULES_VERSION
from server.game.turns import new_game
from server.game.views import view

SEATS = 4
SEED = 1

_GAMES = 30
_WHIMS = 0.03  # of moves are made at random, so that games from the one deal soon part ways


class Move(NamedTuple):
    round: int
    seat: int
    frame: bytes


Script = list[Move]


def scripts(level: BotLevel, deck: str = "standard", rules: int = RULES_VERSION) -> list[Script]:
    """Different games, all from the deal of `--seed SEED`."""
    return [_play(level, built_in_deck(deck), rules, Random(number)) for number in range(_GAMES)]


def _play(level: BotLevel, deck: Deck, rules: int, rng: Random) -> Script:
    script, secret = [], fixed_secret(SEED)
    deal: Deal = {"commitment": None, "secret": secret, "randomness": [None] * SEATS}
    game = new_game(deck, deal, rules)
    while (seat := game.to_act) is not None:
        choose = LEVELS["random" if rng.random() < _WHIMS else level]
        action = choose(Sight(deck.cards, seat, view(game, seat), offers(game), []), rng)
        frame = MSGPACK.encode({"type": "act", "step": game.step, "action": action})
        script.append(Move(game.round, seat, frame))
        apply(game, canonical(action))
    return script
