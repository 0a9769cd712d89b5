"""A number for every action that a deck can offer, with seats counted from the one that acts."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import chain, product
from typing import Any

from protocol.actions import Action, Offer, all_actions, make_action
from protocol.cards import COLOURS
from protocol.parsing import variants
from server.game.deck import Deck
from server.game.effect import Equipment
from server.game.effects import EQUIPMENT
from server.game.state import MAX_LEVEL, SAFES, Game, Player
from server.game.targets import combinations

# The fields that tell actions of one kind apart, besides any cubes. Which Coins change hands is
# not among them, since there are too many ways.
_FIELDS = {
    kind: [name for name in cls.__annotations__ if name not in ("kind", "cubes", "pay", "coins")]
    for kind, cls in variants(Action).items()
}


class ActionNumbers:
    """One seat's numbering. Rivals are counted from that seat, so every seat's is alike."""

    def __init__(self, deck: Deck, seat: int, seats: int) -> None:
        self._actions = list(all_actions(_every_offer(deck, seat, seats)))
        self._numbers = {self._key(action): number for number, action in enumerate(self._actions)}

    def __len__(self) -> int:
        return len(self._actions)

    def legal(self, offers: list[Offer]) -> list[int]:
        return [*map(self._numbers.__getitem__, chain.from_iterable(map(self._keys, offers)))]

    def action(self, number: int, offers: list[Offer]) -> Action:
        """The action of a legal number. If it involves Coins, it takes the first set on offer."""
        action = self._actions[number]
        if action["kind"] not in ("upgrade", "train", "sell"):
            return action
        same_kind = (offer for offer in offers if offer["kind"] == action["kind"])
        offer = next(each for each in same_kind if number in self.legal([each]))
        return make_action(offer, action)

    def number(self, action: Mapping[str, Any]) -> int | None:
        return self._numbers.get(self._key(action))

    def _key(self, action: Mapping[str, Any]) -> tuple[Any, ...]:
        options = {field: [value] for field, value in action.items()}
        return next(self._keys({"kind": action["kind"], "options": options}))

    def _keys(self, offer: Offer) -> Iterator[tuple[Any, ...]]:
        kind, options = offer["kind"], offer["options"]
        cubes = map(tuple, options["cubes"]) if "cubes" in options else (None,)
        return product((kind,), cubes, *map(options.__getitem__, _FIELDS[kind]))


def _every_offer(deck: Deck, seat: int, seats: int) -> Iterator[Offer]:
    """All that could ever be offered to the seat."""
    cards, safes = sorted(deck.cards), [*range(SAFES)]
    rivals = [*range(seat + 1, seats), *range(seat)]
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
            seat=rivals if equipment.target.startswith("rival") else [seat],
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
    """Every value that a card's `cubes` can have.

    They are read from its offers in a made-up game, in which the players have every ability and a
    card in a safe of each level.
    """
    player = Player([], abilities={"red": MAX_LEVEL, "green": MAX_LEVEL, "yellow": MAX_LEVEL})
    for level, safe in enumerate(player.safes, 1):
        safe.lock(combinations(level)[0])
        safe.cards.append(deck.starting_coin)
    offered = equipment.offers(Game(deck, deque(), [player, player], turn=0))
    return [cubes for options in offered for cubes in options.get("cubes", ())]
