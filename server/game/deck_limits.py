"""What a deck must be for the rules to work with it, wherever its cards came from."""

import re
from collections import Counter
from collections.abc import Collection
from difflib import get_close_matches

from protocol.cards import Card, Catalogue
from protocol.house_rules import DRAFT, HouseRules
from protocol.shuffle import STARTING_COINS
from protocol.text import clean
from server.game.effects import EQUIPMENT, TRAPS
from server.game.state import MAX_LEVEL, PLACES, SAFES

MAX_CARDS = 200
MAX_VALUE = 50
MAX_ID = 24
MAX_NAME = 24
MAX_LANGUAGES = 6  # in which one card is named
MAX_IDS = {"coin": 8, "object": 24, "equipment": 8, "trap": 8}
MAX_SALES = 400  # the most `sell` actions that one turn may offer
MAX_SALES_BYTES = 16_000  # and their size, with a deck that a client sends
MAX_SEATS = 4
COINS_TO_DEAL = MAX_SEATS * STARTING_COINS

_EFFECTS: dict[str, Collection[str]] = {"equipment": EQUIPMENT, "trap": TRAPS}
_ID = re.compile(rf"[a-z0-9][a-z0-9_-]{{0,{MAX_ID - 1}}}")
_LANGUAGE = re.compile("[a-z]{2,3}")


class DeckError(ValueError):
    """A deck cannot be used. The message names the place and the cause."""


def check_deck(cards: Catalogue, house_rules: HouseRules = DRAFT) -> None:
    """Raise DeckError unless any game with these cards and rules will deal, run and end."""
    for id_, card in cards.items():
        check_card(id_, card)
    for kind, ids in Counter(card["kind"] for card in cards.values()).items():
        if ids > MAX_IDS[kind]:
            raise DeckError(f"[cards]: {ids} ids are of kind {kind}; the limit is {MAX_IDS[kind]}")
    if (size := sum(card["copies"] for card in cards.values())) > MAX_CARDS:
        raise DeckError(f"[cards]: the copies add up to {size} cards; the limit is {MAX_CARDS}")
    _check_coins(cards)
    _check_sales(cards)
    _check_rules(house_rules, size - COINS_TO_DEAL)


def check_offer_size(cards: Catalogue) -> None:
    """A further limit for a stranger's deck, which bounds its frames and the caches of offers."""
    _, sizes = _ways(cards)
    prices = [card["value"] for card in cards.values() if card["kind"] == "object"]
    if (size := sum(max(sizes[: price + 1]) for price in prices)) > MAX_SALES_BYTES:
        raise DeckError(
            f"[cards]: listing the ways to sell could take {size:,} bytes, and a server takes a "
            f"deck only up to {MAX_SALES_BYTES:,}. Lower the Objects' values, or use fewer Coins"
        )


def check_card(id_: str, card: Card) -> None:
    place, kind, effect = place_of(id_), card["kind"], card["effect"]
    if not _ID.fullmatch(id_):
        raise DeckError(
            f"{place}: an id is up to {MAX_ID} letters a-z, digits, hyphens and underscores, "
            "and begins with a letter or a digit"
        )
    if kind not in MAX_IDS:
        raise DeckError(f"{place}: {unknown('kind', kind, MAX_IDS)}")
    _check_name(f"{place}: name", card["name"])
    if len(names := card.get("names", {})) > MAX_LANGUAGES:
        raise DeckError(f"{place}: names has {len(names)} languages; the limit is {MAX_LANGUAGES}")
    for language, name in names.items():
        if not _LANGUAGE.fullmatch(language):
            raise DeckError(
                f'{place}: "{printable(language)}" in names is not a language code, such as it'
            )
        _check_name(f"{place}: names.{language}", name)
    if not 1 <= card["copies"] <= MAX_CARDS:
        raise DeckError(f"{place}: copies is {card['copies']}; the limit is {MAX_CARDS} cards")

    if kind not in _EFFECTS:
        if effect is not None:
            raise DeckError(f"{place}: a card of kind {kind} has no effect; remove that line")
        if not 1 <= card["value"] <= MAX_VALUE:
            raise DeckError(f"{place}: a card of kind {kind} needs a value from 1 to {MAX_VALUE}")
    elif card["value"]:
        raise DeckError(f"{place}: a card of kind {kind} has no value; remove that line")
    elif effect is None:
        raise DeckError(f"{place}: effect is missing; use one of: {', '.join(_EFFECTS[kind])}")
    elif effect not in _EFFECTS[kind]:
        raise DeckError(f"{place}: {unknown(f'{kind} effect', effect, _EFFECTS[kind])}")


def place_of(id_: str) -> str:
    return f"[cards.{printable(id_)}]"


def printable(text: str, limit: int = 40) -> str:
    """Text from the file, made short and safe to put in a message."""
    return repr(text[:limit])[1:-1] + ("..." if len(text) > limit else "")


def unknown(what: str, word: str, known: Collection[str]) -> str:
    close = get_close_matches(word, known, n=1)
    advice = f'did you mean "{close[0]}"?' if close else f"use one of: {', '.join(known)}"
    return f'unknown {what} "{printable(word)}"; {advice}'


def _check_name(place: str, name: str) -> None:
    try:
        clean(name)
    except ValueError as problem:
        raise DeckError(f"{place} {problem}") from None
    if len(name) > MAX_NAME:
        raise DeckError(f"{place} has {len(name)} characters; the limit is {MAX_NAME}")


def _check_rules(rules: HouseRules, shuffled: int) -> None:
    """`shuffled` is how many cards are left once four players have their starting Coins."""
    levels, extra = rules["safe_levels"], rules["extra_cards"]
    if len(levels) != SAFES or not all(0 <= level <= MAX_LEVEL for level in levels):
        raise DeckError(f"[rules]: safe_levels must be {SAFES} levels, each from 0 to {MAX_LEVEL}")
    if not 0 <= rules["abilities"] <= MAX_LEVEL:
        raise DeckError(f"[rules]: abilities must be from 0 to {MAX_LEVEL}")
    if not 1 <= rules["cards_to_end"] <= PLACES:
        raise DeckError(
            f"[rules]: cards_to_end must be from 1 to {PLACES}, all that a player's safes can hold"
        )
    if not 0 <= extra <= shuffled // MAX_SEATS:
        raise DeckError(
            f"[rules]: extra_cards must be from 0 to {shuffled // MAX_SEATS}: with four players, "
            f"this deck has {shuffled} cards to deal from"
        )


def _check_coins(cards: Catalogue) -> None:
    by_value: dict[int, str] = {}
    for id_, card in cards.items():
        if card["kind"] == "coin" and (twin := by_value.setdefault(card["value"], id_)) != id_:
            raise DeckError(
                f"{place_of(id_)}: {twin} is a Coin of {card['value']} too; "
                "give each value one id, with as many copies as you like"
            )
    copies = cards[by_value[1]]["copies"] if 1 in by_value else 0
    if copies < COINS_TO_DEAL:
        place = place_of(by_value[1]) if copies else "[cards]"
        raise DeckError(
            f"{place}: too few Coins of value 1 to deal: there are {copies}, "
            f"and four players need {COINS_TO_DEAL}"
        )


def _ways(cards: Catalogue) -> tuple[list[int], list[int]]:
    """By sum, with every Coin at the Fence: the sets that make it, and their size as JSON."""
    ways, sizes = [1] + [0] * MAX_VALUE, [0] * (MAX_VALUE + 1)
    for id_, coin in cards.items():
        if coin["kind"] != "coin":
            continue
        # From the top down, so that each lower sum is still one without this Coin.
        for total in range(MAX_VALUE, 0, -1):
            for copies in range(1, min(coin["copies"], total // coin["value"]) + 1):
                rest = total - copies * coin["value"]
                ways[total] += ways[rest]
                sizes[total] += sizes[rest] + ways[rest] * copies * len(f'"{id_}",')
    return ways, sizes


def _check_sales(cards: Catalogue) -> None:
    """A sale lists every set of Coins that makes its sum (rule 2.4), and those multiply fast."""
    ways, _ = _ways(cards)
    sales = {
        id_: max(ways[: card["value"] + 1])
        for id_, card in cards.items()
        if card["kind"] == "object"
    }
    if (total := sum(sales.values())) > MAX_SALES:
        worst = max(sales, key=sales.__getitem__)
        raise DeckError(
            f"{place_of(worst)}: the Fence could pay for it in {sales[worst]} ways, and for all "
            f"the Objects in {total}; the limit is {MAX_SALES}. Lower the Objects' values, or "
            "use fewer Coins"
        )
