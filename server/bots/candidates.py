"""The few actions, of the hundreds on offer, among which `normal` and `hard` choose.

Each is made from an offer, so a bot keeps to its offers, and can play a card that it does not know.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from protocol.actions import Action, Offer, Use, make_action
from protocol.cards import Colour
from server.bots.locks import approach, chance, new_combination, next_cube, risk
from server.bots.sight import Sight
from server.game.state import MAX_LEVEL
from server.game.targets import OfferOptions


def candidates(sight: Sight, rng: Random) -> list[Action]:
    """There is always at least one."""
    found: list[Action] = []
    for offer in sight.offers:
        if sensible := _SENSIBLE.get(offer["kind"]):
            found += sensible(sight, offer["options"], rng)
        else:
            found.append(any_action(offer, rng))
    return found or [any_action(rng.choice(sight.offers), rng)]


def any_action(offer: Offer, rng: Random) -> Action:
    return make_action(offer, {name: rng.choice(vs) for name, vs in offer["options"].items()})


def _takes(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    for card in options["card"]:
        yield {"kind": "take", "card": card}


def _upgrades(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    # Offers list the cheapest payment first.
    for safe in _distinct_safes(sight, options["safe"]):
        colour = next_cube(sight.view, sight.seat, sight.you["safes"][safe]["combination"], rng)
        yield {"kind": "upgrade", "safe": safe, "colour": colour, "pay": options["pay"][0]}


def _trainings(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    for colour in options["colour"]:
        yield {"kind": "train", "colour": colour, "pay": options["pay"][0]}


def _sales(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    # Take the set with the most Coins: paying gives no change, so small Coins waste least.
    for card in options["card"]:
        yield {"kind": "sell", "card": card, "coins": options["coins"][-1]}


def _stashes(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    """The best and the worst Object, the best Coin, and each Trap. Equipment only fills a place."""
    by_kind: dict[str, list[str]] = {"object": [], "coin": [], "trap": [], "equipment": []}
    for card in sorted(options["card"], key=lambda card: -sight.cards[card]["value"]):
        by_kind[sight.cards[card]["kind"]].append(card)
    objects = by_kind["object"]
    cards = objects[:1] + objects[1:][-1:] + by_kind["coin"][:1] + by_kind["trap"]
    for safe in _distinct_safes(sight, options["safe"]):
        for card in cards or by_kind["equipment"]:
            yield {"kind": "stash", "card": card, "safe": safe}


def _uses(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    for seat in options["seat"]:
        safes = options["safe"]
        for safe in _distinct_safes(sight, safes) if seat == sight.seat else safes:
            use: Use = {"kind": "use", "card": options["card"][0], "seat": seat, "safe": safe}
            if "cubes" in options and seat == sight.seat:
                use["cubes"] = _new_combination(sight, options, rng)
            elif "cubes" in options:
                use["cubes"] = _likeliest(sight, seat, safe, options["cubes"], rng)
            yield use


def _examines(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    for seat in options["seat"]:
        for index in options["safe"]:
            safe = sight.view["players"][seat]["safes"][index]
            worth_it = safe["cards"] or safe["level"] == MAX_LEVEL
            if worth_it and (probes := approach(sight.view, sight.seat, seat, index).probes):
                at, colour = rng.choice(probes)
                yield {
                    "kind": "examine",
                    "seat": seat,
                    "safe": index,
                    "position": at,
                    "colour": colour,
                }


def _robberies(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    for seat in options["seat"]:
        for safe in options["safe"]:
            if guesses := approach(sight.view, sight.seat, seat, safe).guesses:
                cubes = list(rng.choice(guesses))
                yield {"kind": "rob", "seat": seat, "safe": safe, "cubes": cubes}


def _rekeys(sight: Sight, options: OfferOptions, rng: Random) -> Iterator[Action]:
    yield {"kind": "rekey", "cubes": _new_combination(sight, options, rng)}


_SENSIBLE: dict[str, Callable[[Sight, OfferOptions, Random], Iterator[Action]]] = {
    "take": _takes,
    "upgrade": _upgrades,
    "train": _trainings,
    "sell": _sales,
    "stash": _stashes,
    "use": _uses,
    "examine": _examines,
    "rob": _robberies,
    "rekey": _rekeys,
}


def _distinct_safes(sight: Sight, safes: list[int]) -> list[int]:
    """Of our safes that have the same level, cards and risk, one will do."""
    own, view, seat = sight.you["safes"], sight.view, sight.seat
    kinds = {
        (len(own[index]["combination"]), risk(view, seat, index), *own[index]["cards"]): index
        for index in safes[::-1]
    }
    return list(kinds.values())


def _new_combination(sight: Sight, options: OfferOptions, rng: Random) -> list[Any]:
    cubes = new_combination(sight.view, sight.seat, len(options["cubes"][0]), rng)
    return cubes if cubes in options["cubes"] else rng.choice(options["cubes"])


def _likeliest(
    sight: Sight, owner: int, safe: int, guesses: list[list[Colour | None]], rng: Random
) -> list[Colour | None]:
    chances = [chance(sight.view, owner, safe, guess) for guess in guesses]
    best = max(chances)
    return rng.choice([guess for guess, p in zip(guesses, chances, strict=True) if p == best])
