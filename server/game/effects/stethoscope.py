"""See the whole combination of a rival's safe."""

from collections.abc import Iterator

from protocol.actions import Use
from protocol.events import YouHeard
from server.game.effect import Equipment
from server.game.state import Game, Secret
from server.game.targets import OfferOptions, above_zero, levels, rivals


def offers(game: Game) -> Iterator[OfferOptions]:
    for seat in rivals(game.turn, len(game.players)):
        if safes := above_zero(*levels(game.players[seat])):
            yield {"seat": [seat], "safe": safes}


def use(game: Game, action: Use) -> None:
    seat, owner, safe = game.turn, action["seat"], action["safe"]
    player, cubes = game.players[seat], game.players[owner].safes[safe].combination.copy()
    player.forget(owner, safe)
    player.heard.append({"owner": owner, "safe": safe, "cubes": cubes})
    heard = YouHeard(
        kind="you_heard", step=game.step, seat=seat, owner=owner, safe=safe, cubes=cubes
    )
    game.news.append(Secret(seat, heard, None))


EFFECT = Equipment("rival_safe", offers, use)
