"""ladri for Python programs. The names here are stable; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from client_cli import *  # noqa: F403
    from protocol import *  # noqa: F403


def __getattr__(name: str) -> object:
    # Imported on first use, so that `ladri --help` loads neither pydantic nor websockets.
    for package in map(import_module, () if name.startswith("_") else ("client_cli", "protocol")):
        if name in package.__all__:
            return getattr(package, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
