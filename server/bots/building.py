"""What `normal` makes of the moves at home: take, upgrade, sell, stash and rekey."""

from random import Random
from typing import Any

from protocol.cards import COLOURS, Colour
from server.bots import habits
from server.bots.locks import approach, cubes_of, suspects
from server.bots.outlook import SLOTS, Outlook, Rated
from server.game.state import MAX_LEVEL

Options = dict[str, list[Any]]

DECISIVE = 9.0  # a merit beyond any that the habits give
_NEAR = 6  # turns left, below which there is no time to build for its own sake
_STIR = 1.5  # for a move that keeps a stalling game alive
_PROTECTION = {"alarm": 1.0, "dog": 0.6, "gas": 0.5}


def takes(outlook: Outlook, options: Options, steals: bool) -> list[Rated]:
    objects, par = outlook.objects, outlook.par
    wanted = outlook.wanted > 0
    clogged = all(outlook.cards[id_]["kind"] != "object" for id_ in options["card"])
    rated: list[Rated] = []
    for id_ in options["card"]:
        card = outlook.cards[id_]
        effect = card["effect"]
        if card["kind"] == "object" and wanted:
            merit = 1 + habits.BARGAIN * (card["value"] / par - 1)
            merit += habits.TAKE_SCARCE * outlook.scarcity
        elif card["kind"] == "object":
            merit = 0.1 + habits.SWAP * max(card["value"] - min(objects, default=0), 0) / par
        elif card["kind"] == "trap":
            merit = habits.TAKE_ALARM if effect == "alarm" else habits.TAKE_OTHER_TRAP
            merit += habits.TAKE_CLOG * clogged
            merit *= (1.0 if wanted else 0.4) / (1 + len(outlook.traps) / 2)
        elif (steals or effect == "dynamite") and id_ not in outlook.tools:
            # Dynamite is worth taking even by one who will only keep it from others.
            merit = (
                habits.TAKE_DYNAMITE
                if effect == "dynamite"
                else habits.TAKE_KEY
                if effect == "skeleton-key"
                else habits.TAKE_STETHOSCOPE
            )
        else:
            merit = 0.3 if wanted else 0.0  # it could fill a place in a safe
        rated.append((merit, {"kind": "take", "card": id_}))
    return rated


def upgrades(outlook: Outlook, options: Options, rng: Random) -> list[Rated]:
    safes = outlook.you["safes"]
    held, index = max([(len(safes[index]["cards"]), index) for index in options["safe"]])
    combination = safes[index]["combination"]
    pay, waste = payment(outlook, options["pay"], len(combination) + 1)
    merit = habits.UPGRADE - habits.WASTE * waste
    merit += habits.TALL * len(combination) + habits.GUARD * held + 2 * _STIR * outlook.stalling
    merit += habits.STOCKED * (outlook.wanted < 1)
    if outlook.horizon < _NEAR:
        pays_off = not outlook.room and outlook.objects and outlook.horizon >= 2
        merit += habits.MAKE_ROOM if pays_off else -0.3
    colour = _next_cube(outlook, combination, rng)
    return [(merit, {"kind": "upgrade", "safe": index, "colour": colour, "pay": pay})]


def payment(outlook: Outlook, ways: list[list[str]], cost: int) -> tuple[list[str], float]:
    """The cheapest way, in the fewest Coins, and the turns' worth that it overpays."""
    cards = outlook.cards
    paid, _, way = min([(sum([cards[c]["value"] for c in way]), len(way), way) for way in ways])
    return way, (paid - cost) * outlook.coin


def sales(outlook: Outlook, options: Options) -> list[Rated]:
    # The most Coins: small change wastes least, as none is given when paying.
    id_, coins, cards, par = options["card"][0], options["coins"][-1], outlook.cards, outlook.par
    value, short = cards[id_]["value"], outlook.owed - outlook.purse
    if short > 0:
        useful = min(sum([cards[coin]["value"] for coin in coins]), short + 1)
        cost = habits.LOSS * (value - useful) + habits.PARTING * (value - par)
        merit = habits.SELL - (cost + habits.FLUSH * outlook.purse) / par
        merit += habits.STOCKED * (outlook.wanted < 1)
        merit += 1.5 * _STIR * (outlook.stalling and outlook.purse < MAX_LEVEL)
    elif len(outlook.you["hand"]) < outlook.empty and len(coins) > 2:
        merit = habits.SELL_CHANGE * outlook.scarcity - 0.1 * value / par
    elif outlook.purse < MAX_LEVEL and len(outlook.objects) > outlook.empty:
        merit = habits.SELL_SPARE - 0.1 * value / par
    else:
        merit = -0.1 * value / par
    return [(merit, {"kind": "sell", "card": id_, "coins": coins})]


def stashes(outlook: Outlook, options: Options) -> list[Rated]:
    """For each safe with room: the best treasure, and a Trap if it would guard or lure there."""
    cards, endings, winning = outlook.cards, outlook.view["endings"], outlook.would_win()
    if outlook.empty == 1 and endings["full"] is None:
        best = max(options["card"], key=lambda id_: cards[id_]["value"])
        merit = DECISIVE if winning else -DECISIVE
        return [(merit, {"kind": "stash", "card": best, "safe": options["safe"][0]})]

    ready = min(outlook.room, len(outlook.you["hand"]))
    hurried = outlook.horizon <= ready + habits.MARGIN
    merit, best = _best_to_stash(outlook, options["card"], hurried)
    bonus = habits.FINISH / (outlook.to_go[outlook.seat] + 1) + habits.RUSH * winning
    bonus += habits.BUILT * (not outlook.owed) + _STIR * outlook.stalling
    rated: list[Rated] = []
    for index in options["safe"]:
        held, risk = outlook.you["safes"][index]["cards"], _risk(outlook, index)
        here = merit + bonus - habits.EXPOSURE * risk + habits.HEAP * len(held)
        rated.append((here, {"kind": "stash", "card": best, "safe": index}))
        if outlook.traps and not hurried and not (held and cards[held[-1]]["kind"] == "trap"):
            guard, trap = max(
                [(_PROTECTION.get(cards[t]["effect"] or "", 0.5), t) for t in outlook.traps]
            )
            under = sum([cards[id_]["value"] for id_ in held]) / outlook.par
            here = 0.3 + habits.COVER * guard * under * (1 + risk) + habits.BAIT * risk
            rated.append((here, {"kind": "stash", "card": trap, "safe": index}))
    return rated


def rekeys(outlook: Outlook, options: Options, rng: Random) -> list[Rated]:
    cubes: list[Colour] = []
    for _ in options["cubes"][0]:
        cubes.append(_next_cube(outlook, cubes, rng))
    return [(1.0, {"kind": "rekey", "cubes": cubes})]


def _best_to_stash(outlook: Outlook, ids: list[str], hurried: bool) -> tuple[float, str]:
    spare = outlook.purse - outlook.owed
    hurry = habits.HURRY * (1 + 3 / outlook.horizon) if hurried else 0.0
    patience = habits.FILLER * (outlook.empty + 2) / (SLOTS + 2)
    rated = []
    for id_ in ids:
        card = outlook.cards[id_]
        worth = card["value"] / outlook.par
        merit = habits.STASH + habits.WORTH * (worth - 1) + hurry * worth
        if worth < 1:
            merit -= patience * (1 - worth)
        # Keep what the next upgrades will be paid with.
        if card["kind"] == "coin" and card["value"] > spare:
            merit -= 0.5
        elif card["kind"] == "object" and spare < 0 and len(outlook.objects) == 1:
            merit -= 0.3
        rated.append((merit, id_))
    return max(rated)


def _next_cube(outlook: Outlook, cubes: list[Colour], rng: Random) -> Colour:
    """Any colour, so as not to be read, but more often one that rivals would have to train."""
    bag = list(COLOURS)
    for seat, player in enumerate(outlook.view["players"]):
        if seat != outlook.seat:
            bag += [c for c in COLOURS if cubes.count(c) >= player["abilities"][c]]
    return rng.choice(bag)


def _risk(outlook: Outlook, index: int) -> float:
    """One over the turns in which the best-placed rival could open one of our safes."""
    players = outlook.view["players"]
    safe = players[outlook.seat]["safes"][index]
    possible, risk = suspects(safe), 0.0
    for seat, player in enumerate(players):
        if seat != outlook.seat:
            way = approach(safe["level"], possible, cubes_of(player["abilities"]))
            risk = max(risk, 1 / (way.turns + way.training))
    return risk
