"""What each Equipment card does (6). Each sees its card under the deck and its turn to an end."""

from collections.abc import Callable

from protocol.actions import Use
from protocol.events import YouHeard
from server.game import theft
from server.game.state import Game, Secret, Theft
from server.game.turns import end_turn


def stethoscope(game: Game, action: Use) -> None:
    seat, owner, safe = game.turn, action["seat"], action["safe"]
    player, cubes = game.players[seat], game.players[owner].safes[safe].combination
    others = [heard for heard in player.heard if (heard["owner"], heard["safe"]) != (owner, safe)]
    player.heard = [*others, {"owner": owner, "safe": safe, "cubes": cubes}]
    heard = YouHeard(
        kind="you_heard", step=game.step, seat=seat, owner=owner, safe=safe, cubes=cubes
    )
    game.news.append(Secret(seat, heard, None))
    game.pile.append(action["card"])
    end_turn(game)


def skeleton_key(game: Game, action: Use) -> None:
    theft.attempt(game, Theft(action["seat"], action["safe"], action["card"]), action["cubes"])


def dynamite(game: Game, action: Use) -> None:
    theft.draw(game, Theft(action["seat"], action["safe"], action["card"], cut_short=True))


EQUIPMENT: dict[str, Callable[[Game, Use], None]] = {
    "stethoscope": stethoscope,
    "skeleton-key": skeleton_key,
    "dynamite": dynamite,
}
