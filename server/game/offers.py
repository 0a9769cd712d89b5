"""Every legal action (2). An action is legal if, and only if, it is offered here.

Offers share cached lists: do not edit them.
"""

from functools import cache
from itertools import product

from protocol.actions import Offer
from protocol.cards import COLOURS, Colour
from server.game.coins import payments, proceeds
from server.game.state import MAX_LEVEL, Game, Player

_ANY_COLOUR = list(COLOURS)


def offers(game: Game) -> list[Offer]:
    """What the seat `game.to_act` may do."""
    if game.phase == "over":
        return []
    if game.theft is None:
        player = game.players[game.turn]
        return _at_home(game, player) + _against_rivals(game, player) or [_plain("pass")]
    if game.phase == "theft":
        return [_plain("draw"), _plain("stop")]
    level = game.players[game.theft.owner].safes[game.theft.safe].level
    return [{"kind": "rekey", "options": {"cubes": guesses(level, level, level, level)}}]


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


def _plain(kind: str) -> Offer:
    return {"kind": kind, "options": {}}


def _at_home(game: Game, player: Player) -> list[Offer]:
    """take, upgrade, train, sell and stash."""
    deck, found = game.deck, list[Offer]()
    cards = list(dict.fromkeys(player.hand))
    if game.loot:
        found.append({"kind": "take", "options": {"card": list(dict.fromkeys(game.loot))}})

    if purse := tuple(filter(deck.coins.__contains__, player.hand)):
        levels = tuple([len(safe.combination) for safe in player.safes])
        for cost, safes in _by_cost(levels):
            if pay := payments(deck, purse, cost):
                found.append(
                    {
                        "kind": "upgrade",
                        "options": {"safe": safes, "colour": _ANY_COLOUR, "pay": pay},
                    }
                )
        for cost, abilities in _by_cost(_cubes(player)):
            if pay := payments(deck, purse, cost):
                colours = [COLOURS[ability] for ability in abilities]
                found.append({"kind": "train", "options": {"colour": colours, "pay": pay}})

    if fence := tuple(game.fence):
        for card in cards:
            if card in deck.objects and (coins := proceeds(deck, fence, deck.value[card])):
                found.append({"kind": "sell", "options": {"card": [card], "coins": coins}})

    roomy = [i for i, safe in enumerate(player.safes) if len(safe.cards) < len(safe.combination)]
    if cards and roomy:
        found.append({"kind": "stash", "options": {"card": cards, "safe": roomy}})
    return found


def _against_rivals(game: Game, player: Player) -> list[Offer]:
    """use, examine and rob."""
    deck, cubes = game.deck, _cubes(player)
    colours = [colour for colour in COLOURS if player.abilities[colour]]
    tools = sorted(deck.equipment.intersection(player.hand))
    if not colours and not tools:
        return []
    uses, examines, robs = list[Offer](), list[Offer](), list[Offer]()
    for seat, rival in enumerate(game.players):
        if rival is player:
            continue
        for index, safe in enumerate(rival.safes):
            if not (level := len(safe.combination)):
                continue
            target = {"seat": [seat], "safe": [index]}
            for card in tools:
                effect = deck.effect[card]
                if effect == "stethoscope" or (effect == "dynamite" and safe.cards):
                    uses.append({"kind": "use", "options": {"card": [card], **target}})
                elif (
                    effect == "skeleton-key" and safe.cards and (keys := key_guesses(level, *cubes))
                ):
                    uses.append(
                        {"kind": "use", "options": {"card": [card], **target, "cubes": keys}}
                    )
            if colours and (hidden := _hidden(*safe.revealed)):
                examines.append(
                    {
                        "kind": "examine",
                        "options": {**target, "position": hidden, "colour": colours},
                    }
                )
            if safe.cards and (tries := guesses(level, *cubes)):
                robs.append({"kind": "rob", "options": {**target, "cubes": tries}})
    return uses + examines + robs


def _cubes(player: Player) -> tuple[int, int, int]:
    abilities = player.abilities
    return abilities["red"], abilities["green"], abilities["yellow"]


@cache
def _by_cost(levels: tuple[int, ...]) -> list[tuple[int, list[int]]]:
    """The indices of the levels that can be raised, grouped by what that costs."""
    return [
        (level + 1, [index for index, other in enumerate(levels) if other == level])
        for level in sorted(set(levels) - {MAX_LEVEL})
    ]


@cache
def _hidden(*revealed: Colour | None) -> list[int]:
    return [position for position, cube in enumerate(revealed) if cube is None]
