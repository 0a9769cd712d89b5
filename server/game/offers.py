"""Every legal action (2). An action is legal if, and only if, it is offered here.

Offers share cached lists: do not edit them.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import Any

from protocol.actions import Offer
from protocol.cards import COLOURS, Colour
from server.game.coins import payments, proceeds
from server.game.state import MAX_LEVEL, Game, Player

Options = dict[str, list[Any]]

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
    return [{"kind": "rekey", "options": {"cubes": guesses(level, level, level, level)}}]


def offers_of_kind(game: Game, kind: str) -> list[Offer]:
    """Those of `offers` that have this kind, without the cost of the rest."""
    if game.phase != "turn" or kind not in _TURN:
        return [offer for offer in offers(game) if offer["kind"] == kind]
    return [{"kind": kind, "options": way} for way in _TURN[kind](game, game.players[game.turn])]


@cache
def guesses(level: int, red: int, green: int, yellow: int) -> list[list[Colour]]:
    """The combinations of this length that these cubes can make (2.8)."""
    return [
        list(cubes)
        for cubes in product(COLOURS, repeat=level)
        if cubes.count("red") <= red
        and cubes.count("green") <= green
        and cubes.count("yellow") <= yellow
    ]


@cache
def key_guesses(level: int, red: int, green: int, yellow: int) -> list[list[Colour | None]]:
    """The same with a skeleton key: one position needs no cube."""
    return [
        [*cubes[:free], None, *cubes[free:]]
        for free in range(level)
        for cubes in guesses(level - 1, red, green, yellow)
    ]


def _take(game: Game, player: Player) -> Iterator[Options]:
    if game.loot:
        yield {"card": [*dict.fromkeys(game.loot)]}


def _upgrade(game: Game, player: Player) -> Iterator[Options]:
    if purse := _purse(game, player):
        for level, safes in _alike(*_levels(player)):
            if level < MAX_LEVEL and (pay := payments(game.deck, purse, level + 1)):
                yield {"safe": safes, "colour": _ANY_COLOUR, "pay": pay}


def _train(game: Game, player: Player) -> Iterator[Options]:
    if purse := _purse(game, player):
        for level, abilities in _alike(*_cubes(player)):
            if level < MAX_LEVEL and (pay := payments(game.deck, purse, level + 1)):
                yield {"colour": [COLOURS[ability] for ability in abilities], "pay": pay}


def _sell(game: Game, player: Player) -> Iterator[Options]:
    if fence := tuple(game.fence):
        for card in sorted(game.deck.objects.intersection(player.hand)):
            if coins := proceeds(game.deck, fence, game.deck.value[card]):
                yield {"card": [card], "coins": coins}


def _stash(game: Game, player: Player) -> Iterator[Options]:
    roomy = [i for i, safe in enumerate(player.safes) if len(safe.cards) < len(safe.combination)]
    if roomy and player.hand:
        yield {"card": [*dict.fromkeys(player.hand)], "safe": roomy}


def _use(game: Game, player: Player) -> Iterator[Options]:
    for card in sorted(game.deck.equipment.intersection(player.hand)):
        effect = game.deck.effect[card]
        for seat in _rivals(game.turn, len(game.players)):
            rival = game.players[seat]
            levels = _levels(rival) if effect == "stethoscope" else _levels_to_rob(rival)
            if effect == "skeleton-key":
                for level, safes in _alike(*levels):
                    if keys := key_guesses(level, *_cubes(player)):
                        yield {"card": [card], "seat": [seat], "safe": safes, "cubes": keys}
            elif safes := _above_zero(*levels):
                yield {"card": [card], "seat": [seat], "safe": safes}


def _examine(game: Game, player: Player) -> Iterator[Options]:
    if colours := _colours(*_cubes(player)):
        for seat in _rivals(game.turn, len(game.players)):
            one, two, three = game.players[seat].safes
            hidden = _hidden(*one.revealed), _hidden(*two.revealed), _hidden(*three.revealed)
            for places, safes in _alike(*hidden):
                if places:
                    yield {"seat": [seat], "safe": safes, "position": [*places], "colour": colours}


def _rob(game: Game, player: Player) -> Iterator[Options]:
    if any(cubes := _cubes(player)):
        for seat in _rivals(game.turn, len(game.players)):
            for level, safes in _alike(*_levels_to_rob(game.players[seat])):
                if level and (tries := guesses(level, *cubes)):
                    yield {"seat": [seat], "safe": safes, "cubes": tries}


_TURN: dict[str, Callable[[Game, Player], Iterator[Options]]] = {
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


def _cubes(player: Player) -> tuple[int, int, int]:
    abilities = player.abilities
    return abilities["red"], abilities["green"], abilities["yellow"]


def _levels(player: Player) -> tuple[int, int, int]:
    one, two, three = player.safes
    return len(one.combination), len(two.combination), len(three.combination)


def _levels_to_rob(player: Player) -> list[int]:
    """With 0 for an empty safe, which cannot be robbed (2.8)."""
    return [len(safe.combination) if safe.cards else 0 for safe in player.safes]


@cache
def _rivals(seat: int, seats: int) -> list[int]:
    return [other for other in range(seats) if other != seat]


@cache
def _alike(*traits: Any) -> list[tuple[Any, list[int]]]:
    """Each trait, the least first, with the indices that have it. Those can share one offer."""
    return [
        (trait, [index for index, other in enumerate(traits) if other == trait])
        for trait in sorted(set(traits))
    ]


@cache
def _above_zero(*levels: int) -> list[int]:
    return [index for index, level in enumerate(levels) if level]


@cache
def _colours(*cubes: int) -> list[Colour]:
    return [COLOURS[ability] for ability in _above_zero(*cubes)]


@cache
def _hidden(*revealed: Colour | None) -> tuple[int, ...]:
    return tuple(position for position, cube in enumerate(revealed) if cube is None)
