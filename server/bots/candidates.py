"""The moves that `hard` thinks about."""

from random import Random

from protocol.actions import Action
from server.bots.normal import rate
from server.bots.sight import Sight

MOST = 8


def candidates(sight: Sight, rng: Random) -> list[Action]:
    """`normal`'s own choice first; then its best of each other kind, and then its next best."""
    rated = sorted(rate(sight, rng), key=lambda pair: -pair[0])
    kinds: dict[tuple[str, object], Action] = {}
    for _, action in rated:
        kinds.setdefault(_kind(sight, action), action)
    actions = list(kinds.values())
    for _, action in rated:
        if action not in actions:
            actions.append(action)
    return actions[:MOST]


def _kind(sight: Sight, action: Action) -> tuple[str, object]:
    if action["kind"] == "take" or action["kind"] == "use" or action["kind"] == "stash":
        return action["kind"], sight.cards[action["card"]]["effect"]
    return action["kind"], None
