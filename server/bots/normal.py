"""The `normal` bot: it rates each candidate by rules of thumb, from its view alone.

An ordinary turn's progress towards full safes has a merit of about 1, and worth is measured in
ordinary Objects.
"""

from random import Random

from protocol.actions import Action, Use
from protocol.cards import Colour
from protocol.house_rules import HouseRules
from server.bots.candidates import candidates
from server.bots.estimates import mean_object_value, progress, stash_odds
from server.bots.locks import FEW, approach, chance, cubes_of, risk
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.state import MAX_LEVEL, PLACES

DECISIVE = 9.0  # beyond any other merit
_NOISE = 0.15  # the most that chance adds to a merit, so that games differ
# The merit of taking each of these from the Loot.
_EQUIPMENT = {"locksmith": 1.6, "dynamite": 1.6, "pickpocket": 1.4, "toolkit": 1.2}


def choose_normally(sight: Sight, rng: Random) -> Action:
    return _best(Merits(sight), candidates(sight, rng), rng)


def choose_honestly(sight: Sight, rng: Random) -> Action:
    """As `normal`, but with no thought of theft: the yardstick for what theft is worth."""
    actions = candidates(sight, rng)
    honest = [action for action in actions if not is_thieving(sight, action)]
    return _best(Merits(sight), honest or actions, rng)


def is_thieving(sight: Sight, action: Action) -> bool:
    """Whether an action steals, or serves only to steal."""
    if action["kind"] == "take" or action["kind"] == "use":
        card = sight.cards[action["card"]]
        return card["kind"] == "equipment" and card["effect"] != "locksmith"
    return action["kind"] in ("train", "examine", "rob")


def _best(merits: "Merits", actions: list[Action], rng: Random) -> Action:
    return max(actions, key=lambda action: merits.of(action) + _NOISE * rng.random())


def _patience(rules: HouseRules) -> int:
    """About as many rounds as a game under these rules should last: 45 in the draft's.

    Thieves could keep a game going until dawn. So after that round the bot steals less and less,
    and minds less and less whether ending the game wins it.
    """
    goal = rules["cards_to_end"]
    return 2 * goal + 3 * max(goal - sum(rules["safe_levels"]), 0)


class Merits:
    """The merits of the actions in one position."""

    def __init__(self, sight: Sight) -> None:
        self.view, self.seat, self.you = sight.view, sight.seat, sight.you
        self.deck = deck = Deck(sight.cards)
        self.unit = mean_object_value(deck)
        hand, players = self.you["hand"], self.view["players"]
        self.purse = deck.worth([card for card in hand if card in deck.coins])
        self.objects = sorted([self._worth(card) for card in hand if card in deck.objects])
        house_rules = self.view["house_rules"]
        self.hinted = house_rules["guess_hint"]
        goal = house_rules["cards_to_end"]
        self.race = [progress(player, goal) for player in players]
        self.impatience = max(self.view["round"] - _patience(house_rules), 0) / 5
        own = self.race[self.seat]
        self.room, self.empty, self.owed = own.room, own.empty, own.owed
        self.short = max(self.owed - self.purse, 0)
        self.to_go = [each.unbuilt + each.empty for each in self.race]
        # The turns that we can count on, this one included.
        soonest = min(self.to_go[: self.seat] + self.to_go[self.seat + 1 :])
        last_turn = self.view["endings"]["full"] is not None
        self.horizon = 1 if last_turn else min(soonest + 1, self.view["endings"]["dawn"])

    def of(self, action: Action) -> float:
        match action["kind"]:
            case "take":
                return self._take(action["card"])
            case "upgrade":
                return self._upgrade(action["safe"], action["pay"])
            case "train":
                return self._train(action["colour"])
            case "sell":
                return self._sell(action["card"], action["coins"])
            case "stash":
                return self._stash(action["card"], action["safe"])
            case "use":
                return self._use(action)
            case "examine" | "rob":
                return self._crack(action["seat"], action["safe"], action["kind"] == "rob")
            case "draw":
                return self._draw()
        return 0.0

    def _take(self, card: str) -> float:
        effect, held = self.deck.effect.get(card), card in self.you["hand"]
        if card in self.deck.objects:
            if len(self.objects) < self.empty + self.short / self.unit:
                return 0.55 + 0.5 * self._worth(card) - 0.04 * len(self.objects)
            return 0.1 + 0.6 * max(self._worth(card) - min(self.objects, default=0), 0)
        if held or (effect == "locksmith" and not self.owed):
            return 0.1
        if card in self.deck.traps:
            laid = any(self.deck.traps.intersection(safe["cards"]) for safe in self.you["safes"])
            return 0.8 if self.empty > MAX_LEVEL and not laid else 0.3
        if effect == "toolkit" and min(cubes_of(self.view["players"][self.seat])) >= 2:
            return 0.2
        return _EQUIPMENT.get(effect or "", 0.9)

    def _upgrade(self, index: int, pay: list[str]) -> float:
        if not self.owed:
            return 0.1
        safe = self.you["safes"][index]
        waste = self.deck.worth(pay) - len(safe["combination"]) - 1
        cramped = bool(self.objects) and not self.room
        return 0.9 + 0.3 * cramped + 0.1 * (len(safe["cards"]) + len(safe["combination"]) - waste)

    def _sell(self, card: str, coins: list[str]) -> float:
        brings = self.deck.worth(coins)
        lost = self._worth(card) - min(brings, self.short) / self.unit
        if not self.short:
            return -0.1 * lost
        needed = min(brings, self.short, 4) / min(self.short, 4)
        return 0.5 + 0.7 * needed - 0.5 * lost - 0.2 * self._worth(card) - 0.1 * self.purse

    def _stash(self, card: str, index: int) -> float:
        safe, worth = self.you["safes"][index], self._worth(card)
        if self.empty == 1 and self.horizon > 1:
            return worth + (DECISIVE if self._would_win(card) else -DECISIVE)
        if self.horizon <= min(self.room, len(self.objects)) or self.horizon == 1:
            return 1 + 2 * worth
        exposure = risk(self.view, self.seat, index)
        if self.deck.effect.get(card) == "cage":
            # A cage takes back only what was drawn before it, so it does nothing on top.
            return 0.4 * len(safe["combination"]) + 0.2 if not safe["cards"] else 0.2
        if card in self.deck.traps:
            return 0.3 + exposure * (1 + sum(map(self._worth, safe["cards"])))
        if card in self.deck.coins and self.short:
            return 0.0
        # It keeps an Object to sell while it still needs Coins.
        last_to_sell = self.short and len(self.objects) == 1 and worth < 1.2
        finish = 1.5 / (1 + self.to_go[self.seat])
        return 0.5 + 0.4 * worth + finish - exposure * worth - 0.4 * last_to_sell

    def _would_win(self, card: str) -> bool:
        """Whether ending the game with this card should win, if each rival stashes once more."""
        odds = self._stashed_odds()
        each = sum(self._worth(id_) * share for id_, share in odds.items())
        playing = [seat for seat, each in enumerate(self.view["players"]) if not each["resigned"]]
        rivals = [self.race[seat] for seat in playing if seat != self.seat]
        to_beat = each * max(min(rival.stashed + 1, rival.levels) for rival in rivals)
        return self.you["score"] / self.unit + self._worth(card) + self.impatience >= to_beat

    def _use(self, use: Use) -> float:
        effect, owner, index = self.deck.effect[use["card"]], use["seat"], use["safe"]
        player = self.view["players"][owner]
        if effect == "locksmith":
            safe = self.you["safes"][index]
            exposure = risk(self.view, owner, index) if safe["cards"] else 0
            gained = MAX_LEVEL - len(safe["combination"])
            return 0.6 * gained * bool(self.owed) + 2 * exposure * sum(
                map(self._worth, safe["cards"])
            )
        if effect == "pickpocket":
            return min(0.25 * player["hand"], 1.5) + self._threat(owner) / 2
        if effect == "dynamite":
            return 1 + self._threat(owner)
        if effect == "stethoscope":
            unknown = approach(self.view, self.seat, owner, index).suspects > FEW
            return unknown * self._haul(owner, index) / 2.5
        if effect == "skeleton-key":
            return self._haul(owner, index) * chance(self.view, owner, index, use["cubes"]) - 0.3
        return 1.3  # the toolkit, or a card that it does not know: worth a turn, presumably

    def _crack(self, owner: int, index: int, guessing: bool) -> float:
        way = approach(self.view, self.seat, owner, index)
        if guessing and (way.suspects <= FEW or self.horizon == 1):
            return self._haul(owner, index) * 2 / (way.suspects + 1)
        # Without hints, an early guess tells too little to be worth a turn.
        if (guessing and not self.hinted) or way.turns > self.horizon:
            return 0.0
        return self._haul(owner, index) / (0.6 * way.turns + 0.2 if guessing else way.turns + 0.3)

    def _train(self, colour: Colour) -> float:
        merits = [0.0]
        for owner, player in enumerate(self.view["players"]):
            for index, safe in enumerate(player["safes"]):
                if owner != self.seat and safe["cards"]:
                    way = approach(self.view, self.seat, owner, index)
                    helps = min(3 * way.gains[colour], 1) * (way.turns <= self.horizon)
                    merits.append(helps * self._haul(owner, index) / way.turns)
        return max(merits)

    def _haul(self, owner: int, index: int) -> float:
        """The turns that emptying a safe would gain us, and cost its owner."""
        cards = self.view["players"][owner]["safes"][index]["cards"]
        haul = (0.3 + 0.7 * cards) * bool(cards) * (1.3 + self._threat(owner))
        return haul / (1 + self.impatience)

    def _threat(self, owner: int) -> float:
        """A rival who is ahead is worth more to rob, and more so at a small table."""
        lead = (self.to_go[self.seat] - self.to_go[owner]) / PLACES
        return min(max(0.7 + lead, 0.3), 2) / (len(self.to_go) - 1)

    def _draw(self) -> float:
        """A cage would cost all that we have taken, and is likeliest to be the bottom card."""
        theft = self.view["theft"]
        assert theft is not None
        at_bottom = self.view["players"][theft["owner"]]["safes"][theft["safe"]]["cards"] == 1
        costs = {"cage": theft["taken"] * (6 if at_bottom else 1), "alarm": 0}
        merit = 0.0
        for card, share in self._stashed_odds().items():
            if card in self.deck.traps:
                merit -= share * costs.get(self.deck.effect[card], 1)
            else:
                merit += share * self._worth(card)
        return merit

    def _stashed_odds(self) -> dict[str, float]:
        """For each card, the chance that a given card in a rival's safe is one."""
        own = [card for safe in self.you["safes"] for card in safe["cards"]]
        seen = self.view["loot"] + self.view["fence"] + self.you["hand"] + own
        weights = {
            id_: max(card["copies"] - seen.count(id_), 0) * stash_odds(card, self.unit)
            for id_, card in self.deck.cards.items()
        }
        total = sum(weights.values()) or 1.0
        return {id_: weight / total for id_, weight in weights.items()}

    def _worth(self, card: str) -> float:
        return self.deck.value[card] / self.unit
