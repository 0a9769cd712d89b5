"""Every legal action (2). An action is legal if, and only if, it is offered here.

Offers share cached lists: do not edit them.
"""

from collections.abc import Callable, Iterator
from functools import cache

from protocol.actions import Offer
from protocol.cards import COLOURS, Colour
from server.game.coins import payments, proceeds
from server.game.effects import EQUIPMENT
from server.game.state import MAX_LEVEL, Game, Player
from server.game.targets import (
    OfferOptions,
    above_zero,
    alike,
    combinations,
    cubes_held,
    guesses,
    levels,
    levels_to_rob,
    rivals,
)

_ANY_COLOUR = list(COLOURS)


def offers(game: Game) -> list[Offer]:
    """What the seat `game.to_act` may do."""
    if game.phase == "over":
        return []
    if game.theft is None:
        player = game.players[game.turn]
        found: list[Offer] = [
            {"kind": kind, "options": options}
            for kind, ways in _TURN.items()
            for options in ways(game, player)
        ]
        return found or [_plain("pass")]
    if game.phase == "theft":
        return [_plain("draw"), _plain("stop")]
    level = game.players[game.theft.owner].safes[game.theft.safe].level
    return [{"kind": "rekey", "options": {"cubes": combinations(level)}}]


def offers_of_kind(game: Game, kind: str) -> list[Offer]:
    """Those of `offers` that have this kind, without the cost of the rest."""
    if game.phase != "turn" or kind not in _TURN:
        return [offer for offer in offers(game) if offer["kind"] == kind]
    return [{"kind": kind, "options": way} for way in _TURN[kind](game, game.players[game.turn])]


def _take(game: Game, player: Player) -> Iterator[OfferOptions]:
    if game.loot:
        yield {"card": [*dict.fromkeys(game.loot)]}


def _upgrade(game: Game, player: Player) -> Iterator[OfferOptions]:
    if purse := _purse(game, player):
        for level, safes in alike(*levels(player)):
            if level < MAX_LEVEL and (pay := payments(game.deck, purse, level + 1)):
                yield {"safe": safes, "colour": _ANY_COLOUR, "pay": pay}


def _train(game: Game, player: Player) -> Iterator[OfferOptions]:
    if purse := _purse(game, player):
        for level, abilities in alike(*cubes_held(player)):
            if level < MAX_LEVEL and (pay := payments(game.deck, purse, level + 1)):
                yield {"colour": [COLOURS[ability] for ability in abilities], "pay": pay}


def _sell(game: Game, player: Player) -> Iterator[OfferOptions]:
    if fence := tuple(game.fence):
        for card in sorted(game.deck.objects.intersection(player.hand)):
            if coins := proceeds(game.deck, fence, game.deck.value[card]):
                yield {"card": [card], "coins": coins}


def _stash(game: Game, player: Player) -> Iterator[OfferOptions]:
    roomy = [i for i, safe in enumerate(player.safes) if len(safe.cards) < len(safe.combination)]
    if roomy and player.hand:
        yield {"card": [*dict.fromkeys(player.hand)], "safe": roomy}


def _use(game: Game, player: Player) -> Iterator[OfferOptions]:
    for card in sorted(game.deck.equipment.intersection(player.hand)):
        for options in EQUIPMENT[game.deck.effect[card]].offers(game):
            yield {"card": [card], **options}


def _examine(game: Game, player: Player) -> Iterator[OfferOptions]:
    if colours := _colours(*cubes_held(player)):
        for seat in rivals(game.turn, len(game.players)):
            one, two, three = game.players[seat].safes
            hidden = _hidden(*one.revealed), _hidden(*two.revealed), _hidden(*three.revealed)
            for places, safes in alike(*hidden):
                if places:
                    yield {"seat": [seat], "safe": safes, "position": [*places], "colour": colours}


def _rob(game: Game, player: Player) -> Iterator[OfferOptions]:
    if any(cubes := cubes_held(player)):
        for seat in rivals(game.turn, len(game.players)):
            for level, safes in alike(*levels_to_rob(game.players[seat])):
                if level and (tries := guesses(level, *cubes)):
                    yield {"seat": [seat], "safe": safes, "cubes": tries}


_TURN: dict[str, Callable[[Game, Player], Iterator[OfferOptions]]] = {
    "take": _take,
    "upgrade": _upgrade,
    "train": _train,
    "sell": _sell,
    "stash": _stash,
    "use": _use,
    "examine": _examine,
    "rob": _rob,
}


def _plain(kind: str) -> Offer:
    return {"kind": kind, "options": {}}


def _purse(game: Game, player: Player) -> tuple[str, ...]:
    return tuple(filter(game.deck.coins.__contains__, player.hand))


@cache
def _colours(*cubes: int) -> list[Colour]:
    return [COLOURS[ability] for ability in above_zero(*cubes)]


@cache
def _hidden(*revealed: Colour | None) -> tuple[int, ...]:
    return tuple(position for position, cube in enumerate(revealed) if cube is None)
