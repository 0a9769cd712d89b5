"""A number for every action that a deck can offer, with seats counted from the one that acts."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, cast

from protocol.actions import Action, Offer
from protocol.cards import COLOURS
from server.game.deck import Deck
from server.game.effect import Equipment
from server.game.effects import EQUIPMENT
from server.game.state import MAX_LEVEL, SAFES, Game, Player
from server.game.targets import combinations

# An action's kind, then its values in the order of _FIELDS.
Key = tuple[Any, ...]

# Which Coins change hands is left out: there are too many ways, and the first on offer is taken.
_FIELDS = ("card", "seat", "safe", "position", "colour", "cubes")


class ActionNumbers:
    def __init__(self, deck: Deck, seats: int) -> None:
        self._seats = seats
        keys = [key for offer in _every_offer(deck, seats) for key in self._keys(offer, 0)]
        self._numbers = {key: number for number, key in enumerate(keys)}
        self._actions = keys

    def __len__(self) -> int:
        return len(self._actions)

    def legal(self, offers: list[Offer], seat: int) -> dict[int, Offer]:
        """The numbers on offer, each with the offer that it comes from."""
        return {self._numbers[key]: offer for offer in offers for key in self._keys(offer, seat)}

    def action(self, number: int, offer: Offer, seat: int) -> Action:
        kind, *values = self._actions[number]
        action = {field: choices[0] for field, choices in offer["options"].items()}
        action.update(zip((field for field in _FIELDS if field in action), values, strict=True))
        if "seat" in action:
            action["seat"] = (action["seat"] + seat) % self._seats
        if "cubes" in action:
            action["cubes"] = list(action["cubes"])
        return cast(Action, {"kind": kind, **action})

    def number(self, action: Mapping[str, Any], seat: int) -> int | None:
        options = {field: [value] for field, value in action.items()}
        (key,) = self._keys({"kind": action["kind"], "options": options}, seat)
        return self._numbers.get(key)

    def _keys(self, offer: Offer, seat: int) -> Iterator[Key]:
        options = offer["options"].copy()
        if "seat" in options:
            options["seat"] = [(other - seat) % self._seats for other in options["seat"]]
        if "cubes" in options:
            options["cubes"] = list(map(tuple, options["cubes"]))
        return product([offer["kind"]], *[options[name] for name in _FIELDS if name in options])


def _every_offer(deck: Deck, seats: int) -> Iterator[Offer]:
    """All that could ever be offered to seat 0."""
    cards, safes, rivals = sorted(deck.cards), [*range(SAFES)], [*range(1, seats)]
    colours, positions = [*COLOURS], [*range(MAX_LEVEL)]
    locks = [cubes for level in range(1, MAX_LEVEL + 1) for cubes in combinations(level)]
    yield _offer("take", card=[id_ for id_ in cards if id_ not in deck.coins])
    yield _offer("upgrade", safe=safes, colour=colours)
    yield _offer("train", colour=colours)
    yield _offer("sell", card=sorted(deck.objects))
    yield _offer("stash", card=cards, safe=safes)
    for card in sorted(deck.equipment):
        equipment = EQUIPMENT[deck.effect[card]]
        use = _offer(
            "use",
            card=[card],
            seat=rivals if equipment.target.startswith("rival") else [0],
            safe=safes if equipment.target.endswith("safe") else [0],
        )
        if cubes := _cubes_for(equipment, deck):
            use["options"]["cubes"] = cubes
        yield use
    yield _offer("examine", seat=rivals, safe=safes, position=positions, colour=colours)
    yield _offer("rob", seat=rivals, safe=safes, cubes=locks)
    yield _offer("rekey", cubes=locks)
    yield from map(_offer, ("draw", "stop", "pass"))


def _offer(kind: str, **options: list[Any]) -> Offer:
    return {"kind": kind, "options": options}


def _cubes_for(equipment: Equipment, deck: Deck) -> list[Any]:
    """Ask the card itself, where there is every cube and a filled safe of every level."""
    player = Player([], abilities={"red": MAX_LEVEL, "green": MAX_LEVEL, "yellow": MAX_LEVEL})
    for level, safe in enumerate(player.safes, 1):
        safe.lock(combinations(level)[0])
        safe.cards.append(deck.starting_coin)
    offered = equipment.offers(Game(deck, deque(), [player, player], turn=0))
    return [cubes for options in offered for cubes in options.get("cubes", ())]
