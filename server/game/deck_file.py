"""Decks as TOML files."""

import tomllib
from functools import cache
from importlib.resources import files

from server.game.deck import Deck

MAX_BYTES = 100_000


class DeckError(ValueError):
    """A deck cannot be used. The message names the place and the cause."""


def parse_deck(data: bytes) -> Deck:
    cards = tomllib.loads(data.decode())["cards"]
    return Deck({id_: {"value": 0, "effect": None, **card} for id_, card in cards.items()})


def standard_file() -> bytes:
    return files("server.game").joinpath("standard.toml").read_bytes()


@cache
def standard_deck() -> Deck:
    return parse_deck(standard_file())
