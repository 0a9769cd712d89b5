"""Why a move is not on offer. The server decides what is legal: this only explains it."""

from typing import Any

from rich.text import Text

from client_cli.drawing.naming import Naming
from protocol.cards import COLOURS
from protocol.views import View, You

_TOP_LEVEL = 3


def obstacle(naming: Naming, view: View, move: dict[str, Any]) -> Text:
    """Why `move`, a kind with any of its fields, is not offered. Empty if the view cannot tell."""
    if view["you"] is None or view["theft"]:
        return Text()
    coins = naming.worth(id_ for id_ in view["you"]["hand"] if naming.cards[id_]["kind"] == "coin")
    card = naming.card(move["card"]) if "card" in move else ""
    cause = _cause_in_cards(naming, view, view["you"], move) or _cause_in_safes(naming, view, move)
    keys = [f"obstacle.{cause}_this"] if {"safe", "colour"} & set(move) else []
    return naming.words.first(*keys, f"obstacle.{cause}", coins=coins, card=card)


def _cause_in_cards(naming: Naming, view: View, you: You, move: dict[str, Any]) -> str | None:
    kind = move["kind"]
    if kind == "take":
        return "not_in_loot" if "card" in move else "no_loot"
    if kind not in ("sell", "stash", "use"):
        return None
    held = [id_ for id_ in you["hand"] if move.get("card", id_) == id_]
    if not held:
        return "not_held" if "card" in move else "no_card"
    wanted = {"sell": "object", "use": "equipment"}.get(kind)
    if wanted and all(naming.cards[id_]["kind"] != wanted for id_ in held):
        return f"not_{wanted}" if "card" in move else f"no_{wanted}"
    if kind == "sell":
        return "fence_too_rich" if view["fence"] else "fence_empty"
    return "no_target" if kind == "use" else None


def _cause_in_safes(naming: Naming, view: View, move: dict[str, Any]) -> str:
    kind, players = move["kind"], view["players"]
    abilities = players[naming.me or 0]["abilities"]
    against_rivals = kind in ("examine", "rob")
    safes = [
        safe
        for seat, player in enumerate(players)
        if (seat != naming.me) == against_rivals and move.get("seat", seat) == seat
        for index, safe in enumerate(player["safes"])
        if move.get("safe", index) == index
    ]
    levels = [abilities[colour] for colour in COLOURS if move.get("colour", colour) == colour]
    built = any(safe["level"] for safe in safes)
    match kind:
        case "upgrade":
            return "safes_at_top" if all(s["level"] == _TOP_LEVEL for s in safes) else "too_poor"
        case "train":
            return "abilities_at_top" if min(levels) == _TOP_LEVEL else "too_poor"
        case "stash":
            return "no_room" if built else "unbuilt"
        case "examine" | "rob" if not any(levels):
            return "no_cubes"
        case "examine":
            return "nothing_hidden"
        case "rob":
            return "too_few_cubes" if any(safe["cards"] for safe in safes) else "nothing_to_rob"
    return str(kind)
