"""The rival in the guided first heist. The page's advice to the newcomer is in guide.js.

It hides two prizes in one safe, listens at the newcomer's safe, and robs it of one card. It goes by
how the game stands, and not by a count of moves, so it plays on whatever the newcomer does.
"""

from random import Random
from typing import Any, cast

from protocol.actions import Action, all_actions
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.game.deduction import possible

_LEVEL = 2  # Two cubes take three guesses, and each hint is easy to follow.
DECK = Deck(
    {
        id_: card
        for id_, card in built_in("standard").cards.items()
        if card["effect"] in (None, "stethoscope")
    },
    {
        "safe_levels": [_LEVEL] * 3,
        "abilities": 3,
        "extra_cards": 3,
        "cards_to_end": 3,
        "guess_hint": True,
    },
)
# In this deal the newcomer goes first, and the rival holds a Watch, a Crown and the Stethoscope.
# Its first safe is red, yellow: the page's dial begins at red, red, and then at red, green.
SEED = 87083
_NEWCOMER = 0


def choose(sight: Sight, rng: Random) -> Action:
    actions = cast(list[dict[str, Any]], list(all_actions(sight.offers)))
    return cast(Action, max(actions, key=lambda action: (_keenness(sight, action), rng.random())))


def _keenness(sight: Sight, action: dict[str, Any]) -> int:
    own = sight.view["players"][sight.seat]["safes"]
    theirs = sight.view["players"][_NEWCOMER]["safes"]
    hidden = sum(safe["cards"] for safe in own)
    match action:
        case {"kind": "stop"}:
            return 1
        case {"kind": "rob", "safe": safe, "cubes": cubes} if theirs[safe]["heard_by"]:
            return 400 if tuple(cubes) in possible(sight.view, _NEWCOMER, safe) else -1
        case {"kind": "use", "safe": safe} if theirs[safe]["cards"]:
            # A newcomer who is ahead of the lesson might end the game before being robbed.
            ahead = own[0]["level"] < _LEVEL or sum(each["cards"] for each in theirs) > 1
            return 300 if ahead or hidden == _LEVEL else -1
        case {"kind": "stash", "safe": int(safe), "card": card} if (
            hidden < _LEVEL and sight.cards[card]["kind"] == "object"
        ):
            return 200 - 30 * safe - sight.cards[card]["value"]  # The better prize ends up on top.
        case {"kind": "take", "card": card}:
            return 100 - sight.cards[card]["value"]  # It leaves the best to the newcomer.
        case {"kind": "examine"}:
            return 0
    return -1
