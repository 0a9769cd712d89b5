"""Every legal action (2). An action is legal if, and only if, it is offered here.

Offers, and the lists in them, are cached and shared: do not edit them.
"""

from functools import cache, lru_cache
from itertools import compress, product
from typing import Any

from protocol.actions import Offer
from protocol.cards import COLOURS, Colour
from server.game.coins import payments, proceeds
from server.game.deck import Deck
from server.game.state import MAX_LEVEL, Game, Player

Cubes = tuple[int, int, int]  # a player's red, green and yellow

# Offers of the other kinds are cached, so the same objects come up again and again.
FRESH_KINDS = frozenset({"take", "sell", "stash"})

_ANY_COLOUR = list(COLOURS)


def offers(game: Game) -> list[Offer]:
    """What the seat `game.to_act` may do."""
    if game.phase == "over":
        return []
    if game.phase == "theft":
        return [_plain("draw"), _plain("stop")]
    if game.theft:
        return [_rekey(game.players[game.theft.owner].safes[game.theft.safe].level)]
    player = game.players[game.turn]
    cubes = player.abilities["red"], player.abilities["green"], player.abilities["yellow"]
    return _at_home(game, player, cubes) + _against_rivals(game, player, cubes) or [_plain("pass")]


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


@cache
def _plain(kind: str) -> Offer:
    return {"kind": kind, "options": {}}


@cache
def _rekey(level: int) -> Offer:
    return {"kind": "rekey", "options": {"cubes": guesses(level, level, level, level)}}


def _at_home(game: Game, player: Player, cubes: Cubes) -> list[Offer]:
    """take, upgrade, train, sell and stash."""
    deck = game.deck
    found: list[Offer] = []
    if game.loot:
        found.append({"kind": "take", "options": {"card": [*dict.fromkeys(game.loot)]}})
    if not player.hand:
        return found

    one, two, three = player.safes
    levels = len(one.combination), len(two.combination), len(three.combination)
    if purse := tuple(filter(deck.coins.__contains__, player.hand)):
        found += _upgrades(deck, purse, levels)
        found += _trainings(deck, purse, cubes)

    cards = [*dict.fromkeys(player.hand)]
    if fence := tuple(game.fence):
        for card in cards:
            if card in deck.objects and (coins := proceeds(deck, fence, deck.value[card])):
                found.append({"kind": "sell", "options": {"card": [card], "coins": coins}})

    if roomy := _roomy(levels, len(one.cards), len(two.cards), len(three.cards)):
        found.append({"kind": "stash", "options": {"card": cards, "safe": roomy}})
    return found


@lru_cache(maxsize=2048)
def _upgrades(deck: Deck, purse: tuple[str, ...], levels: tuple[int, ...]) -> list[Offer]:
    return [
        {"kind": "upgrade", "options": {"safe": safes, "colour": _ANY_COLOUR, "pay": pay}}
        for cost, safes in _by_cost(levels)
        if (pay := payments(deck, purse, cost))
    ]


@lru_cache(maxsize=2048)
def _trainings(deck: Deck, purse: tuple[str, ...], cubes: Cubes) -> list[Offer]:
    return [
        {"kind": "train", "options": {"colour": [COLOURS[i] for i in abilities], "pay": pay}}
        for cost, abilities in _by_cost(cubes)
        if (pay := payments(deck, purse, cost))
    ]


@cache
def _roomy(levels: tuple[int, ...], *held: int) -> list[int]:
    return [safe for safe, level in enumerate(levels) if held[safe] < level]


def _against_rivals(game: Game, player: Player, cubes: Cubes) -> list[Offer]:
    """use, examine and rob."""
    deck, colours = game.deck, _owned(cubes)
    tools = tuple(filter(deck.equipment.__contains__, player.hand))
    uses: list[Offer] = []
    examines: list[Offer] = []
    robs: list[Offer] = []
    if tools or colours:
        for seat, rival in enumerate(game.players):
            if rival is player:
                continue
            for index, safe in enumerate(rival.safes):
                if not (level := len(safe.combination)):
                    continue
                if tools:
                    uses += _use(deck, tools, seat, index, level, not safe.cards, cubes)
                if colours:
                    examines += _examine(seat, index, colours, *safe.revealed)
                    if safe.cards:
                        robs += _rob(seat, index, level, cubes)
    return uses + examines + robs


@lru_cache(maxsize=4096)
def _use(
    deck: Deck, tools: tuple[str, ...], seat: int, safe: int, level: int, empty: bool, cubes: Cubes
) -> list[Offer]:
    found: list[Offer] = []
    for card in dict.fromkeys(tools):
        options: dict[str, list[Any]] = {"card": [card], "seat": [seat], "safe": [safe]}
        if deck.effect[card] == "skeleton-key":
            options["cubes"] = key_guesses(level, *cubes)
        if all(options.values()) and (not empty or deck.effect[card] == "stethoscope"):
            found.append({"kind": "use", "options": options})
    return found


@cache
def _owned(cubes: Cubes) -> tuple[Colour, ...]:
    return tuple(compress(COLOURS, cubes))


@cache
def _examine(
    seat: int, safe: int, colours: tuple[Colour, ...], *revealed: Colour | None
) -> list[Offer]:
    hidden = [position for position, cube in enumerate(revealed) if cube is None]
    options: dict[str, list[Any]] = {"seat": [seat], "safe": [safe], "position": hidden}
    return [{"kind": "examine", "options": options | {"colour": list(colours)}}] if hidden else []


@cache
def _rob(seat: int, safe: int, level: int, cubes: Cubes) -> list[Offer]:
    tries = guesses(level, *cubes)
    options: dict[str, list[Any]] = {"seat": [seat], "safe": [safe], "cubes": tries}
    return [{"kind": "rob", "options": options}] if tries else []


@cache
def _by_cost(levels: tuple[int, ...]) -> list[tuple[int, list[int]]]:
    """The indices of the levels that can be raised, grouped by what that costs."""
    return [
        (level + 1, [index for index, other in enumerate(levels) if other == level])
        for level in sorted(set(levels) - {MAX_LEVEL})
    ]
