"""One of your safes goes to the top level, with a whole new combination."""

from collections.abc import Iterator
from typing import cast

from protocol.actions import Use
from protocol.cards import Colour
from protocol.events import Relocked, YouRelocked
from server.game.effect import Equipment
from server.game.state import MAX_LEVEL, SAFES, Game, Secret
from server.game.targets import OfferOptions, combinations


def offers(game: Game) -> Iterator[OfferOptions]:
    yield {"seat": [game.turn], "safe": [*range(SAFES)], "cubes": combinations(MAX_LEVEL)}


def use(game: Game, action: Use) -> None:
    seat, safe, cubes = game.turn, action["safe"], cast(list[Colour], action["cubes"])
    if game.players[seat].safes[safe].level < MAX_LEVEL:
        game.break_quiet()
    game.relock(seat, safe, cubes)
    public = Relocked(kind="relocked", step=game.step, seat=seat, safe=safe, level=MAX_LEVEL)
    private: YouRelocked = {**public, "kind": "you_relocked", "cubes": cubes}
    game.news.append(Secret(seat, private, public))


EFFECT = Equipment("own_safe", offers, use)
