"""Whether an action is on offer, and if not, why.

An explanation is made from the action and the player's own offers alone, so it leaks no secret.
"""

import json
from operator import contains
from typing import Any, TypeVar, cast

from protocol.actions import Action, Offer
from protocol.replay import AgreedEnd, Resignation
from server.game.offers import offers, offers_of_kind
from server.game.state import Game

AnyAction = TypeVar("AnyAction", Action, Action | Resignation | AgreedEnd)

_NEEDS = {
    "take": "a card in the Loot",
    "upgrade": "a safe below level 3, and Coins in hand worth its new level",
    "train": "an ability below level 3, and Coins in hand worth its new level",
    "sell": "an Object in hand, and a Coin at the Fence worth no more than it",
    "stash": "a card in hand, and a safe with fewer cards than its level",
    "use": "Equipment in hand, and something that it can work on",
    "examine": "an ability cube, and a rival's safe with a position that is not revealed",
    "rob": "a rival's safe that holds a card, and as many ability cubes as it has levels",
    "draw": "a theft of yours under way",
    "stop": "a theft of yours under way",
    "rekey": "a safe of yours that has just been robbed",
    "pass": "that nothing else is possible",
}


def canonical(action: AnyAction) -> AnyAction:
    """The action as offers spell it: sets of Coins are sorted."""
    if action["kind"] == "sell":
        return {**action, "coins": sorted(action["coins"])}
    if action["kind"] == "upgrade" or action["kind"] == "train":
        return cast(Action, {**action, "pay": sorted(action["pay"])})
    return action


def objection(game: Game, action: Action, offered: list[Offer] | None = None) -> str | None:
    """None if the canonical action is on offer, else the reason that it is not.

    A caller who has the game's offers at hand may give them.
    """
    kind = action["kind"]
    for offer in offers_of_kind(game, kind) if offered is None else offered:
        if offer["kind"] != kind:
            continue
        options = offer["options"]
        chosen = map(action.get, options)
        if len(options) == len(action) - 1 and all(map(contains, options.values(), chosen)):
            return None
    return _why_not(offers(game), action)


def _why_not(offered: list[Offer], action: Action) -> str:
    kind, fields = action["kind"], cast(dict[str, Any], action)
    fitting = [offer["options"] for offer in offered if offer["kind"] == kind]
    if not fitting:
        kinds = list(dict.fromkeys(offer["kind"] for offer in offered))
        cause = "a theft must be settled first" if {"draw", "rekey"} & {*kinds} else None
        return f"you cannot {kind} now: {cause or 'it needs ' + _NEEDS[kind]}; " + (
            f"you may {', '.join(kinds)}" if kinds else "the game is over"
        )
    for field in fitting[0]:
        value = fields.get(field)
        narrowed = [options for options in fitting if value in options.get(field, [value])]
        if not narrowed:
            return _must_be(kind, field, fitting)
        fitting = narrowed
    # Only `use` has a field, `cubes`, that some of its offers have and others lack.
    if "cubes" in fitting[0]:
        return _must_be(kind, "cubes", fitting)
    return f"{kind}: that card takes no `cubes`"


def _must_be(kind: str, field: str, fitting: list[dict[str, list[Any]]]) -> str:
    values = list(dict.fromkeys(json.dumps(v) for options in fitting for v in options[field]))
    more = ", ... (see your offers)" if len(values) > 9 else ""
    return f"{kind}: here `{field}` must be one of {', '.join(values[:9])}{more}"
