"""The ladri client. The names here are a stable library for Python; the rest is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from client_cli.connection import Connection, LinkChange
    from client_cli.invite import Invite
    from client_cli.link import ConnectionFailed

__all__ = ["Connection", "ConnectionFailed", "Invite", "LinkChange"]

_HOMES = {
    "Connection": "connection",
    "ConnectionFailed": "link",
    "Invite": "invite",
    "LinkChange": "connection",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `ladri --help` loads neither pydantic nor websockets.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
