"""Which sets of Coins pay a cost, and which a sale may bring (2.4, and Paying).

The results are cached and shared: do not edit them.
"""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement

from server.game.deck import Deck


@lru_cache(maxsize=4096)
def payments(deck: Deck, purse: tuple[str, ...], cost: int) -> list[list[str]]:
    """The sets that cover the cost with no card to spare, each sorted, the cheapest first."""
    held = Counter(purse)
    ways = [
        list(coins)
        for size in range(1, cost + 1)
        for coins in combinations_with_replacement(sorted(held), size)
        if all(coins.count(coin) <= held[coin] for coin in coins)
        and 0 <= deck.worth(list(coins)) - cost < min(deck.value[coin] for coin in coins)
    ]
    return sorted(ways, key=deck.worth)


@lru_cache(maxsize=8192)
def proceeds(deck: Deck, fence: tuple[str, ...], value: int) -> list[list[str]]:
    """The sets with the highest sum up to `value`, each sorted, those of fewer cards first.

    Empty if that sum is 0: no sale may bring nothing.
    """
    ways: list[tuple[int, list[str]]] = [(0, [])]
    for coin, copies in sorted(Counter(fence).items()):
        worth = deck.value[coin]
        ways = [
            (total + worth * more, coins + [coin] * more)
            for total, coins in ways
            for more in range(min(copies, (value - total) // worth) + 1)
        ]
    best = max(total for total, _ in ways)
    return sorted((coins for total, coins in ways if total == best > 0), key=len)
