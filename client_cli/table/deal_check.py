"""Was the game that we saw the one that the server committed to?"""

from collections.abc import Sequence

from protocol.cards import Catalogue
from protocol.events import Event
from protocol.shuffle import commit, shuffle
from protocol.views import Deal


def check_deal(
    deal: Deal,
    cards: Catalogue,
    events: Sequence[Event],
    commitment: str | None,
    share: tuple[int, str] | None,
    contributed: list[bool],
) -> str:
    """The name of a phrase in the section `deal`.

    `commitment` and `share` (seat, randomness) are what this client saw and gave before the deal.
    `contributed` is what the roster said of each seat at the start.
    """
    if commitment is None:
        return "fixed"
    if commit(deal["secret"]) != commitment:
        return "wrong_secret"
    if share and deal["randomness"][share[0] : share[0] + 1] != [share[1]]:
        return "share_missing"
    if [each is not None for each in deal["randomness"]] != contributed:
        return "wrong_shares"
    deck, first = shuffle(deal, cards)
    # Cards only ever return under the deck, so the first to be turned up are the shuffle's.
    turned = [event["card"] for event in events if event["kind"] == "turned_up"]
    firsts = [event["first"] for event in events if event["kind"] == "dealt"]
    if firsts != [first] or turned[: len(deck)] != deck[: len(turned)]:
        return "wrong_cards"
    return "fair" if share else "fair_unshared"
