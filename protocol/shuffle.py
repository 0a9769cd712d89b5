"""The deal and its commitment, exactly as docs/fair-deal.md specifies them.

Stored games replay through this for ever, so what it gives must never change.
"""

import struct
from collections.abc import Iterator
from hashlib import sha256
from itertools import count

from protocol.cards import COLOURS, Catalogue, Colour
from protocol.views import Deal

STARTING_COINS = 3


def commit(secret: str) -> str:
    """The commitment to a secret. Both are 32 bytes in hex."""
    return sha256(b"ladri.v1.commit" + bytes.fromhex(secret)).hexdigest()


def fixed_secret(number: int) -> str:
    """The secret that `--seed NUMBER` stands for."""
    return sha256(b"ladri.v1.fixed%d" % number).hexdigest()


def starting_coin(cards: Catalogue) -> str:
    """The id of the Coin of value 1. Raises ValueError if the deck has none."""
    return min(id_ for id_, card in cards.items() if card["kind"] == "coin" and card["value"] == 1)


def shuffle(deal: Deal, cards: Catalogue) -> tuple[list[str], int]:
    """The deck from the top, once the starting Coins are out of it, and the first player."""
    seats = len(deal["randomness"])
    words = _words(b"ladri.v1.seed", deal)
    deck = [id_ for id_ in sorted(cards) for _ in range(cards[id_]["copies"])]
    coins = deck.index(starting_coin(cards))
    del deck[coins : coins + STARTING_COINS * seats]
    for i in range(len(deck) - 1, 0, -1):
        j = _below(i + 1, words)
        deck[i], deck[j] = deck[j], deck[i]
    return deck, deal.get("first", _below(seats, words))


def starting_combinations(deal: Deal, safe_levels: list[int]) -> list[list[list[Colour]]]:
    """By seat, then by safe."""
    words = _words(b"ladri.v1.safes", deal)
    return [
        [[COLOURS[_below(len(COLOURS), words)] for _ in range(level)] for level in safe_levels]
        for _ in deal["randomness"]
    ]


def _words(purpose: bytes, deal: Deal) -> Iterator[int]:
    shares = "".join(share for share in deal["randomness"] if share)
    seed = sha256(purpose + bytes.fromhex(deal["secret"] + shares)).digest()
    for block in count():
        yield from struct.unpack(">8I", sha256(seed + block.to_bytes(4, "big")).digest())


def _below(bound: int, words: Iterator[int]) -> int:
    # Words in the last, incomplete run of `bound` values would favour the low results.
    limit = 2**32 - 2**32 % bound
    return next(word for word in words if word < limit) % bound
