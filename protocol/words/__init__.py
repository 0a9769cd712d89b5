"""Every phrase that players read, with a folder for each language.

`game.toml`, `cards.toml` and `company.toml` are for both clients. `terminal.toml` is the terminal's
own, and `page.toml` and `board.toml` are the page's. A section may span files.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

LANGUAGES = ("en", "it")

_OWN_FILES = {"terminal": ["terminal"], "page": ["page", "board"]}


@cache
def phrases(language: str, client: Literal["terminal", "page"] = "terminal") -> dict[str, str]:
    """The game's phrases and one client's own, by `section.name`."""
    folder = files(__name__).joinpath(language)
    return {
        f"{section}.{name}": phrase
        for part in ("game", "cards", "company", *_OWN_FILES[client])
        for section, entries in tomllib.loads(
            folder.joinpath(f"{part}.toml").read_text("utf-8")
        ).items()
        for name, phrase in entries.items()
    }
