"""A message can be well typed yet impossible: a seat that is not there, a card not in the deck.

Such a state is refused here, as the server's fault. Any error past this point is ours.
"""

from collections.abc import Callable, Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from client_cli.link import ConnectionFailed
from protocol.actions import Action, all_actions
from protocol.cards import COLOURS, Catalogue
from protocol.parsing import variants
from protocol.server_messages import State

_SAFES = _TOP_LEVEL = 3
_KINDS = variants(Action)  # a later server may offer others
_ACTIONS = TypeAdapter(list[Action])


def check_state(state: State, cards: Catalogue) -> None:
    if fault := next(_faults(state, cards), None):
        raise ConnectionFailed("garbled", f"bad message from the server: impossible `{fault}`")


def _faults(state: State, cards: Catalogue) -> Iterator[str]:
    view, result = state["view"], state["result"]
    seats, shown = len(view["players"]), view["shown"]["players"] if view["shown"] else []
    everyone: list[Any] = [*view["players"], *shown, view["you"]]
    if any(len(player["safes"]) != _SAFES for player in filter(None, everyone)):
        yield "safes"
    for safe in (safe for player in view["players"] for safe in player["safes"]):
        if not safe["level"] == len(safe["revealed"]) == len(safe["ruled_out"]) <= _TOP_LEVEL:
            yield "level"
    if (view["shown"] and len(shown) != seats) or (result and len(result["scores"]) != seats):
        yield "result"

    def below(limit: int) -> Callable[[Any], bool]:
        return lambda value: isinstance(value, int) and 0 <= value < limit

    def is_card(value: Any) -> bool:
        return isinstance(value, str) and value in cards

    tests: dict[str, Callable[[Any], bool]] = {
        **dict.fromkeys(("card", "loot", "fence", "pay", "coins"), is_card),
        # In a rival's public part these two are counts.
        **dict.fromkeys(("cards", "hand"), lambda value: isinstance(value, int) or is_card(value)),
        **dict.fromkeys(("seat", "owner", "to_act", "first", "winners"), below(seats)),
        "safe": below(_SAFES),
        "position": below(_TOP_LEVEL),
        **dict.fromkeys(("colour", "cubes"), COLOURS.__contains__),
    }
    for name, value in _leaves("", state):
        if value is not None and name in tests and not tests[name](value):
            yield name
    try:
        actions = all_actions(state["offers"])
        _ACTIONS.validate_python([action for action in actions if action["kind"] in _KINDS])
    except ValidationError:
        yield "offers"


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Every plain value, with the name of the field that holds it."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(name, inner)
    else:
        yield name, value
