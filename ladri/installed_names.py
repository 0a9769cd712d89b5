"""Three of ladri's packages have common names, and a user's own module may take one's place."""

from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("protocol", "client_cli", "server")


class Shadowed(ImportError):
    """Something else is found in place of one of ladri's packages."""

    def __init__(self, package: str, found: str | None) -> None:
        super().__init__(
            f"ladri needs its own package `{package}`, but Python finds {found or 'none'}. "
            f"Rename any `{package}` of yours, or install ladri again in an environment of its "
            "own, as pipx and `uv tool` do."
        )


def check_installed(*packages: str) -> None:
    """Raises Shadowed. It only looks, since importing a user's server.py would run it."""
    for package in packages or PACKAGES:
        found = spec.origin if (spec := find_spec(package)) else None
        ours = Path(__file__).parents[1] / package / "__init__.py"
        if not found or Path(found).resolve() != ours.resolve():
            raise Shadowed(package, found)
