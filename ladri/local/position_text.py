"""A seat's state in a few lines, in the wire's own terms, for a programmer."""

import json
from collections.abc import Iterator

from protocol.server_messages import State


def position_lines(state: State) -> Iterator[str]:
    view = state["view"]
    yield f"The position for seat {state['seat']}, at step {state['step']}, round {view['round']}:"
    parts: dict[str, object] = {"you": view["you"], "loot": view["loot"], "fence": view["fence"]}
    for seat, player in enumerate(view["players"]):
        safes = ", ".join(f"{safe['cards']}/{safe['level']}" for safe in player["safes"])
        cubes = ", ".join(f"{colour} {level}" for colour, level in player["abilities"].items())
        parts[f"seat {seat}"] = f"hand {player['hand']}; {cubes}; safes (cards/level) {safes}"
    if view["theft"]:
        parts["theft"] = view["theft"]
    parts["offers"] = ", ".join(dict.fromkeys(offer["kind"] for offer in state["offers"]))
    for name, part in parts.items():
        yield f"  {name:<7} {part if isinstance(part, str) else json.dumps(part)}"
