"""The `normal` bot: it rates a few sensible moves by rules of thumb, and makes the best."""

from operator import itemgetter
from random import Random

from protocol.actions import Action, make_action
from server.bots import building, thieving
from server.bots.outlook import Outlook, Rated
from server.bots.sight import Sight

# Where no sensible move is on offer, the one that does least harm.
_IDLE = ["pass", "examine", "train", "rob", "use"]


def choose_normally(sight: Sight, rng: Random) -> Action:
    return max(rate(sight, rng), key=itemgetter(0))[1]


def choose_honestly(sight: Sight, rng: Random) -> Action:
    """As `normal`, but with no thought of theft: the yardstick for what theft is worth."""
    return max(rate(sight, rng, steals=False), key=itemgetter(0))[1]


def rate(sight: Sight, rng: Random, steals: bool = True) -> list[Rated]:
    """At least one legal move, each with its merit."""
    outlook, phase = Outlook(sight), sight.view["phase"]
    if phase == "theft":
        return thieving.draw_or_stop(outlook)
    if phase == "rekey":
        return building.rekeys(outlook, sight.offers[0]["options"], rng)
    rated = thieving.raids(outlook, sight.offers, rng) if steals else []
    for offer in sight.offers:
        kind, options = offer["kind"], offer["options"]
        if kind == "take":
            rated += building.takes(outlook, options, steals)
        elif kind == "upgrade":
            rated += building.upgrades(outlook, options, rng)
        elif kind == "use" and options["safe"][0] == 0 and steals:
            if sight.cards[options["card"][0]]["effect"] in ("toolkit", "locksmith", "pickpocket"):
                rated.append(
                    (1.5, make_action(offer, {f: rng.choice(options[f]) for f in options}))
                )
        elif kind == "sell":
            rated += building.sales(outlook, options)
        elif kind == "stash":
            rated += building.stashes(outlook, options)
    if all(merit < 0 for merit, _ in rated):
        idle = [offer for offer in sight.offers if offer["kind"] in _IDLE]
        if idle:
            rated.append((-1.0, make_action(min(idle, key=lambda o: _IDLE.index(o["kind"])))))
    return rated
