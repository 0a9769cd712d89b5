"""Raise each of your abilities that is below the top by one level."""

from collections.abc import Iterator

from protocol.actions import Use
from protocol.events import Equipped
from protocol.views import Abilities
from server.game.effect import Equipment
from server.game.state import MAX_LEVEL, Game
from server.game.targets import OfferOptions, cubes_held


def offers(game: Game) -> Iterator[OfferOptions]:
    if min(cubes_held(game.players[game.turn])) < MAX_LEVEL:
        yield {"seat": [game.turn], "safe": [0]}


def use(game: Game, action: Use) -> None:
    player = game.players[game.turn]
    red, green, yellow = (min(level + 1, MAX_LEVEL) for level in cubes_held(player))
    abilities = Abilities(red=red, green=green, yellow=yellow)
    player.abilities.update(abilities)
    game.break_quiet()
    game.news.append(Equipped(kind="equipped", step=game.step, seat=game.turn, abilities=abilities))


EFFECT = Equipment("self", offers, use)
