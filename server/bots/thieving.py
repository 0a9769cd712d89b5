"""What `normal` makes of the moves against rivals: train, examine, rob, use, draw and stop."""

from random import Random

from protocol.actions import Examine, Offer, Sell, Use
from protocol.views import PublicSafe
from server.bots import habits
from server.bots.building import payment
from server.bots.locks import approach, best_keys, heard_of, suspects
from server.bots.outlook import Outlook, Rated
from server.game.state import MAX_LEVEL


def raids(outlook: Outlook, offers: list[Offer], rng: Random) -> list[Rated]:
    """For each rival's safe that holds a card, the next steps towards robbing it."""
    rated: list[Rated] = []
    for seat, rival in enumerate(outlook.view["players"]):
        if seat != outlook.seat:
            for index, safe in enumerate(rival["safes"]):
                if safe["cards"]:
                    target = _Target(outlook, seat, index, safe)
                    rated += target.by_hand(offers, rng)
                    for tool in outlook.tools:
                        rated += target.by_tool(tool, rng)
    return rated


def draw_or_stop(outlook: Outlook) -> list[Rated]:
    """Draw while the next card promises more than the Traps that are still unseen threaten."""
    theft, cards = outlook.view["theft"], outlook.cards
    assert theft is not None
    # After the last turn, neither a card in hand nor a turn is worth anything.
    turn = 0.0 if outlook.horizon <= 1 else 1.0
    point = turn * _gain(outlook) / outlook.par
    at_stake = max([cards[id_]["value"] for id_ in outlook.you["hand"]], default=0)
    costs = {"dog": point * at_stake, "gas": turn, "alarm": 0.0}
    harm, merit = habits.HARM * outlook.danger[theft["owner"]], 0.0
    for id_, odds in outlook.stashed_odds(outlook.unseen()).items():
        card = cards[id_]
        if card["kind"] == "trap":
            merit -= odds * costs.get(card["effect"] or "", 1.0)
        else:
            merit += odds * (harm + point * card["value"])
    return [(merit, {"kind": "draw"}), (0.0, {"kind": "stop"})]


def _gain(outlook: Outlook) -> float:
    """What a stolen card is worth to the thief, apart from its owner's loss."""
    gain = habits.GAIN + habits.SCARCITY * outlook.scarcity
    return gain if outlook.wanted > 0 else gain * habits.SURFEIT


class _Target:
    """A rival's safe. A step towards it has the merit of the haul over the turns still to spend."""

    def __init__(self, outlook: Outlook, seat: int, index: int, safe: PublicSafe) -> None:
        self.outlook, self.seat, self.index, self.level = outlook, seat, index, safe["level"]
        self.possible = suspects(safe, heard_of(outlook.you, seat, index))
        self.way = approach(self.level, self.possible, outlook.cubes)
        harm = habits.HARM * outlook.danger[seat]
        if outlook.to_go[seat] < outlook.to_go[outlook.seat]:
            harm *= 1 + habits.URGENT * 3 / (outlook.to_go[seat] + 2)
        self.top_card = _gain(outlook) + harm
        self.haul = self.top_card
        for _ in range(safe["cards"] - 1):
            self.haul = self.top_card + habits.DEPTH * self.haul

    def by_hand(self, offers: list[Offer], rng: Random) -> list[Rated]:
        outlook, way, seat, index = self.outlook, self.way, self.seat, self.index
        shared = (way.turns - 1) * habits.SHARING * (len(outlook.to_go) - 2)
        turns = way.turns + shared + habits.TRAINING * way.training
        merit = self._per_turn(turns)
        last_chance = outlook.horizon <= 1
        if way.guesses and (last_chance or not way.probes):
            if last_chance:
                merit = self.haul / self.possible.bit_count()
            cubes = rng.choice(way.guesses)
            return [(merit, {"kind": "rob", "seat": seat, "safe": index, "cubes": cubes})]
        if way.probes:
            position, colour = rng.choice(way.probes)
            probe = Examine(kind="examine", seat=seat, safe=index, position=position, colour=colour)
            return [(merit, probe)]
        for offer in offers:
            if offer["kind"] == "train" and way.lacking in offer["options"]["colour"]:
                cost = outlook.view["players"][outlook.seat]["abilities"][way.lacking] + 1
                pay, waste = payment(outlook, offer["options"]["pay"], cost)
                merit -= habits.WASTE * waste
                return [(merit, {"kind": "train", "colour": way.lacking, "pay": pay})]
        sales = [offer["options"] for offer in offers if offer["kind"] == "sell"]
        if not sales or outlook.purse >= MAX_LEVEL:
            return []
        sale = min(sales, key=lambda options: outlook.cards[options["card"][0]]["value"])
        sell = Sell(kind="sell", card=sale["card"][0], coins=sale["coins"][-1])
        return [(self._per_turn(turns + habits.FUNDING), sell)]

    def by_tool(self, card: str, rng: Random) -> list[Rated]:
        outlook, effect = self.outlook, self.outlook.cards[card]["effect"]
        use: Use = {"kind": "use", "card": card, "seat": self.seat, "safe": self.index}
        if effect not in ("dynamite", "stethoscope", "skeleton-key"):
            return []
        later = outlook.horizon > habits.LAST_CHANCE
        backfire = (habits.RETURN + habits.BACKFIRE * outlook.lead) * outlook.scarcity
        if effect == "dynamite":
            keep = habits.KEEP_DYNAMITE + backfire
            return [(self.top_card + 0.2 * self.level - later * keep, use)]
        if effect == "stethoscope":
            if self.way.turns <= 2:
                return []
            keep = habits.KEEP_STETHOSCOPE + backfire / 2
            return [(self._per_turn(2 + habits.TRAINING * self.way.training) - later * keep, use)]
        chance, keys = best_keys(self.level, self.possible, outlook.cubes)
        if not chance:
            return []
        use["cubes"] = rng.choice(keys)
        return [(chance * self.haul - later * (habits.KEEP_KEY + backfire / 2), use)]

    def _per_turn(self, turns: float) -> float:
        in_time = min(self.outlook.horizon / turns, 1.0)
        return self.haul / turns * in_time * in_time
