"""One-track strategies that `hard` never met in training. Each is `normal` with an obsession.

ladri simulate --bots hard,bench/bots/opponents.py:hoarder
"""

import random
from collections.abc import Callable

from ladri.local.strategy import Strategy
from protocol.actions import Action
from protocol.cards import Catalogue
from protocol.server_messages import State
from server.bots.candidates import candidates
from server.bots.normal import Merits, is_thieving
from server.bots.sight import Sight


def _obsessed(bonus: Callable[[Sight, Merits, Action], float]) -> Strategy:
    def choose(state: State, cards: Catalogue) -> Action:
        assert state["seat"] is not None
        sight = Sight(cards, state["seat"], state["view"], state["offers"], [])
        merits = Merits(sight)
        actions = candidates(sight, random.Random(random.random()))
        return max(actions, key=lambda action: merits.of(action) + bonus(sight, merits, action))

    return choose


def _hoarding(sight: Sight, merits: Merits, action: Action) -> float:
    """It stashes nothing until its safes are built and its hand would fill them, or time is up."""
    ready = not merits.owed and len(merits.objects) >= merits.empty
    hurried = merits.horizon <= merits.room
    return 0 if action["kind"] != "stash" else 2 if ready or hurried else -2


def _rushing(sight: Sight, merits: Merits, action: Action) -> float:
    """It fills its safes as fast as it can, with anything that it need not spend."""
    if action["kind"] == "stash":
        card = sight.cards[action["card"]]
        spare = card["kind"] != "coin" and len(merits.objects) > 1
        return 20 if spare or not merits.owed else 0
    return -2 if is_thieving(sight, action) else 0


def _thieving(sight: Sight, merits: Merits, action: Action) -> float:
    """It steals whenever that has any merit at all."""
    return 2 if is_thieving(sight, action) and merits.of(action) > 0.2 else 0


hoarder = _obsessed(_hoarding)
rusher = _obsessed(_rushing)
thief = _obsessed(_thieving)
