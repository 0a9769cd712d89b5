"""Which sets of Coins pay a cost, and which a sale may bring (rule 2.4, and Paying).

The results are cached and shared: do not edit them. The caches' keys hold the Coins' values, not
a deck, so that a stranger's deck is not kept in memory after its table has gone.
"""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement

from server.game.deck import CoinValues


@lru_cache(maxsize=4096)
def payments(coin_values: CoinValues, purse: tuple[str, ...], cost: int) -> list[list[str]]:
    """The sets that cover the cost with no card to spare, each sorted, the cheapest first."""
    held, value = Counter(purse), dict(coin_values).__getitem__
    ways = [
        list(coins)
        for size in range(1, cost + 1)
        for coins in combinations_with_replacement(sorted(held), size)
        if all(coins.count(coin) <= held[coin] for coin in coins)
        and 0 <= sum(map(value, coins)) - cost < min(map(value, coins))
    ]
    return sorted(ways, key=lambda coins: sum(map(value, coins)))


@lru_cache(maxsize=2048)
def proceeds(coin_values: CoinValues, fence: tuple[str, ...], price: int) -> list[list[str]]:
    """The sets with the highest sum up to `price`, each sorted, those of fewer cards first.

    Empty if that sum is 0: no sale may bring nothing.
    """
    value = dict(coin_values)
    ways: list[tuple[int, list[str]]] = [(0, [])]
    for coin, copies in sorted(Counter(fence).items()):
        ways = [
            (total + value[coin] * more, coins + [coin] * more)
            for total, coins in ways
            for more in range(min(copies, (price - total) // value[coin]) + 1)
        ]
    best = max(total for total, _ in ways)
    return sorted((coins for total, coins in ways if total == best > 0), key=len)
