"""The `normal` bot: it fills its safes, and robs a safe whose combination is nearly known."""

from random import Random
from typing import Any

from protocol.actions import Action, make_action
from server.bots.sight import Sight


def choose_by_habit(sight: Sight, rng: Random) -> Action:
    def value(card: str) -> int:
        return sight.cards[card]["value"]

    rated: list[tuple[float, Action]] = []
    for offer in sight.offers:
        kind, options = offer["kind"], offer["options"]
        picks: dict[str, Any] = {name: rng.choice(values) for name, values in options.items()}
        merit = {"upgrade": 5.0, "draw": 1.0, "train": 0.5, "use": 2.0}.get(kind, 0.0)
        if kind in ("take", "stash"):
            picks["card"] = max(options["card"], key=value)
            is_coin = sight.cards[picks["card"]]["kind"] == "coin"
            merit = 1 if kind == "take" else 0.7 if is_coin else value(picks["card"])
        elif kind == "sell":
            merit = 2.5
        elif kind == "rob":
            merit = 6 / 3 ** (len(picks["cubes"]) - 1)
        if "pay" in options:
            picks["pay"] = options["pay"][0]
        rated.append((merit, make_action(offer, picks)))
    return max(rated, key=lambda pair: pair[0])[1]
