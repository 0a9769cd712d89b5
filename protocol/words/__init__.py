"""The phrases that clients show, with a folder for each language.

`game.toml` and `company.toml` are for both clients. `terminal.toml` is the terminal's own, and
`page.toml` and `board.toml` are the page's. What the server says is in `server/words`.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Literal

LANGUAGES = ("en", "it")

_OWN_FILES = {None: [], "terminal": ["terminal"], "page": ["page", "board"]}


@cache
def phrases(
    language: str, client: Literal["terminal", "page"] | None = "terminal"
) -> dict[str, str]:
    """The shared phrases, with one client's own unless `client` is None."""
    parts = ("game", "company", *_OWN_FILES[client])
    return read_phrases(files(__name__) / language / f"{part}.toml" for part in parts)


def read_phrases(paths: Iterable[Traversable]) -> dict[str, str]:
    """The phrases in these files, by `section.name`. A section may span files."""
    return {
        f"{section}.{name}": phrase
        for path in paths
        for section, entries in tomllib.loads(path.read_text("utf-8")).items()
        for name, phrase in entries.items()
    }
