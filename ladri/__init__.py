"""ladri for Python programs. The names here are stable; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from client_cli import Connection, ConnectionFailed, Invite, LinkChange
    from ladri import aec as aec
    from ladri import gym as gym
    from ladri.local.local_game import LocalGame
    from ladri.local.sampling import sample_games
    from ladri.local.strategy import BuiltInBot, Strategy
    from protocol import (
        JSON,
        MSGPACK,
        Action,
        Card,
        Catalogue,
        ClientMessage,
        Colour,
        Event,
        KnownOffer,
        Offer,
        Outcome,
        Refused,
        Replay,
        Result,
        ServerMessage,
        State,
        View,
        all_actions,
        known_offers,
        make_action,
    )

__all__ = [
    "JSON",
    "MSGPACK",
    "Action",
    "BuiltInBot",
    "Card",
    "Catalogue",
    "ClientMessage",
    "Colour",
    "Connection",
    "ConnectionFailed",
    "Event",
    "Invite",
    "KnownOffer",
    "LinkChange",
    "LocalGame",
    "Offer",
    "Outcome",
    "Refused",
    "Replay",
    "Result",
    "ServerMessage",
    "State",
    "Strategy",
    "View",
    "all_actions",
    "known_offers",
    "make_action",
    "sample_games",
]

# Searched in order, so that a program which only connects never loads the server.
_HOMES = (
    "protocol",
    "client_cli",
    "ladri.local.strategy",
    "ladri.local.local_game",
    "ladri.local.sampling",
)

# A type checker that saw this `__getattr__` would accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Imported on first use, so that `ladri --help` loads neither pydantic nor websockets.
        from ladri.installed_names import check_installed

        if name in ("aec", "gym"):
            return import_module(f"ladri.{name}")
        for home in _HOMES if name in __all__ else ():
            check_installed("server" if home.startswith("ladri") else home)
            if found := getattr(import_module(home), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module 'ladri' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "aec", "gym"]
