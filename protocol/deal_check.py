"""Was the game that a player saw the one that the server committed to? See docs/fair-deal.md."""

from collections.abc import Sequence
from operator import eq
from typing import Literal, NamedTuple

from protocol.cards import Catalogue, Colour
from protocol.events import Event
from protocol.house_rules import HouseRules
from protocol.shuffle import commit, shuffle, starting_combinations
from protocol.views import Deal

Verdict = Literal[
    "fair", "fair_unshared", "fixed", "wrong_secret", "share_missing", "wrong_shares", "wrong_cards"
]


class Promised(NamedTuple):
    """What a client saw and gave before the deal."""

    commitment: str | None
    share: tuple[int, str] | None  # its own seat, and the randomness that it gave
    contributed: list[bool]  # by seat, from the roster
    first: int | None  # from the roster


def check_deal(
    deal: Deal,
    cards: Catalogue,
    house_rules: HouseRules,
    events: Sequence[Event],
    promised: Promised,
) -> Verdict:
    """`events` are all that the client was sent, from the deal on."""
    commitment, share, contributed, first = promised
    if commitment is None:
        return "fixed"
    if commit(deal["secret"]) != commitment:
        return "wrong_secret"
    if share and deal["randomness"][share[0] : share[0] + 1] != [share[1]]:
        return "share_missing"
    if [each is not None for each in deal["randomness"]] != contributed:
        return "wrong_shares"
    if (
        deal.get("first") != first
        or not _cards_fit(deal, cards, house_rules["extra_cards"], events)
        or not _clues_fit(starting_combinations(deal, house_rules["safe_levels"]), events)
    ):
        return "wrong_cards"
    return "fair" if share else "fair_unshared"


def _cards_fit(deal: Deal, cards: Catalogue, extra: int, events: Sequence[Event]) -> bool:
    deck, first = shuffle(deal, cards)
    seats = range(len(deal["randomness"]) if extra else 0)
    hands = [(seat, deck[seat * extra : (seat + 1) * extra]) for seat in seats]
    # Cards only ever return under the deck, so the first to be turned up are the shuffle's.
    turned = [event["card"] for event in events if event["kind"] == "turned_up"]
    return (
        [event["first"] for event in events if event["kind"] == "dealt"] == [first]
        and [(e["seat"], e["cards"]) for e in events if e["kind"] == "was_dealt"] == hands
        and all(map(eq, turned, deck[len(seats) * extra :]))
    )


def _clues_fit(combinations: list[list[list[Colour]]], events: Sequence[Event]) -> bool:
    """Whether all that was told of each safe fits its starting combination, while it had that."""
    locks = {
        (owner, safe): cubes
        for owner, safes in enumerate(combinations)
        for safe, cubes in enumerate(safes)
    }
    for event in events:
        match event["kind"]:
            case "theft_ended":
                locks.pop((event["owner"], event["safe"]), None)
            case "relocked" | "you_relocked":
                locks.pop((event["seat"], event["safe"]), None)
            case "examined" | "rob_failed" | "safe_opened" | "you_heard":
                if not _clue_fits(locks.get((event["owner"], event["safe"]), []), event):
                    return False
    return True


def _clue_fits(cubes: list[Colour], event: Event) -> bool:
    """Upgrades may have made the combination longer than `cubes`, and nothing is known of those."""
    match event["kind"]:
        case "examined" if event["position"] in range(len(cubes)):
            return (cubes[event["position"]] == event["colour"]) == event["right"]
        case "rob_failed" if len(event["cubes"]) == len(cubes):
            right = sum(map(eq, event["cubes"], cubes))
            return right == event.get("right", right) < len(cubes) - event["cubes"].count(None)
        case "safe_opened":
            return event["combination"][: len(cubes)] == cubes
        case "you_heard":
            return event["cubes"][: len(cubes)] == cubes
    return True
