"""Every legal action (section 2 of the rules). An action is legal only if it is offered here.

Offers are cached and shared: do not edit them.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from protocol.actions import Offer
from protocol.cards import COLOURS, Colour
from server.game.coins import payments, proceeds
from server.game.deck import CoinValues
from server.game.effects import EQUIPMENT
from server.game.state import MAX_LEVEL, Game, Player
from server.game.targets import (
    above_zero,
    combinations,
    cubes_held,
    guesses,
    indices_by_value,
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
        found: list[Offer] = []
        for ways in _TURN.values():
            found += ways(game, player)
        return found or [_plain("pass")]
    if game.phase == "theft":
        return [_plain("draw"), _plain("stop")]
    level = game.players[game.theft.owner].safes[game.theft.safe].level
    return [{"kind": "rekey", "options": {"cubes": combinations(level)}}]


def offers_of_kind(game: Game, kind: str) -> list[Offer]:
    """The offers of one kind, without the work of finding the others."""
    if game.phase != "turn" or kind not in _TURN:
        return [offer for offer in offers(game) if offer["kind"] == kind]
    return _TURN[kind](game, game.players[game.turn])


def _take(game: Game, player: Player) -> list[Offer]:
    return [{"kind": "take", "options": {"card": [*dict.fromkeys(game.loot)]}}] if game.loot else []


def _upgrade(game: Game, player: Player) -> list[Offer]:
    purse = _purse(game, player)
    return _upgrades(game.deck.coin_values, purse, levels(player)) if purse else []


@lru_cache(maxsize=2048)
def _upgrades(values: CoinValues, purse: tuple[str, ...], built: tuple[int, ...]) -> list[Offer]:
    return [
        {"kind": "upgrade", "options": {"safe": safes, "colour": _ANY_COLOUR, "pay": pay}}
        for level, safes in indices_by_value(*built)
        if level < MAX_LEVEL and (pay := payments(values, purse, level + 1))
    ]


def _train(game: Game, player: Player) -> list[Offer]:
    purse = _purse(game, player)
    return _trainings(game.deck.coin_values, purse, cubes_held(player)) if purse else []


@lru_cache(maxsize=2048)
def _trainings(values: CoinValues, purse: tuple[str, ...], cubes: tuple[int, ...]) -> list[Offer]:
    return [
        {"kind": "train", "options": {"colour": [COLOURS[each] for each in abilities], "pay": pay}}
        for level, abilities in indices_by_value(*cubes)
        if level < MAX_LEVEL and (pay := payments(values, purse, level + 1))
    ]


def _sell(game: Game, player: Player) -> list[Offer]:
    deck, fence = game.deck, tuple(game.fence)
    return [
        {"kind": "sell", "options": {"card": [card], "coins": coins}}
        for card in sorted(deck.objects.intersection(player.hand))
        if (coins := proceeds(deck.coin_values, fence, deck.value[card]))
    ]


def _stash(game: Game, player: Player) -> list[Offer]:
    roomy = [i for i, safe in enumerate(player.safes) if len(safe.cards) < len(safe.combination)]
    if not (roomy and player.hand):
        return []
    return [{"kind": "stash", "options": {"card": [*dict.fromkeys(player.hand)], "safe": roomy}}]


def _use(game: Game, player: Player) -> list[Offer]:
    return [
        {"kind": "use", "options": {"card": [card], **options}}
        for card in sorted(game.deck.equipment.intersection(player.hand))
        for options in EQUIPMENT[game.deck.effect[card]].offers(game)
    ]


def _examine(game: Game, player: Player) -> list[Offer]:
    found: list[Offer] = []
    if any(cubes := cubes_held(player)):
        for seat in rivals(game.turn, len(game.players)):
            hidden = tuple([_hidden(*safe.revealed) for safe in game.players[seat].safes])
            found += _examines(seat, hidden, cubes)
    return found


@lru_cache(maxsize=2048)
def _examines(
    seat: int, hidden: tuple[tuple[int, ...], ...], cubes: tuple[int, ...]
) -> list[Offer]:
    colours = [COLOURS[ability] for ability in above_zero(*cubes)]
    return [
        {
            "kind": "examine",
            "options": {"seat": [seat], "safe": safes, "position": [*places], "colour": colours},
        }
        for places, safes in indices_by_value(*hidden)
        if places
    ]


def _rob(game: Game, player: Player) -> list[Offer]:
    found: list[Offer] = []
    if any(cubes := cubes_held(player)):
        for seat in rivals(game.turn, len(game.players)):
            found += _robberies(seat, cubes, *levels_to_rob(game.players[seat]))
    return found


@lru_cache(maxsize=2048)
def _robberies(seat: int, cubes: tuple[int, int, int], *locks: int) -> list[Offer]:
    return [
        {"kind": "rob", "options": {"seat": [seat], "safe": safes, "cubes": tries}}
        for level, safes in indices_by_value(*locks)
        if level and (tries := guesses(level, *cubes))
    ]


_TURN: dict[str, Callable[[Game, Player], list[Offer]]] = {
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
def _hidden(*revealed: Colour | None) -> tuple[int, ...]:
    return tuple(position for position, cube in enumerate(revealed) if cube is None)
