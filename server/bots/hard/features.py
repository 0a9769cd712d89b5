"""A position, and each candidate in it, as numbers for the network.

They speak of kinds, values and effects, so any deck has them, and most lie between 0 and 1.
The weights are fitted to exactly these: after a change, train both networks again (docs/bots.md).
The draft's network is older than the last features of several lists, and has no weights for them.
"""

from math import log2, tanh

from protocol.actions import Action, Use
from protocol.cards import Colour
from protocol.views import PublicPlayer, View
from server.bots.estimates import progress
from server.bots.hard.wealth import Appraiser, Wealth
from server.bots.locks import approach, chance, cubes_of, danger, risk
from server.bots.memory import Memory
from server.game.state import MAX_LEVEL, PLACES, QUIET_ROUNDS

# The effects that the network was trained with. It takes any other for an average one of its kind.
_EQUIPMENT = ("stethoscope", "pickpocket", "toolkit", "locksmith", "skeleton-key", "dynamite")
_TRAPS = ("cage", "dog", "alarm", "gas")

# Each group of actions has weights of its own, so its features need not mean what another's do.
GROUPS = (
    *(f"take {what}" for what in ("object", "equipment", "trap", *_EQUIPMENT, *_TRAPS)),
    *(f"stash {what}" for what in ("object", "coin", "equipment", "trap", *_TRAPS)),
    *(f"use {what}" for what in ("on a rival", "at home", *_EQUIPMENT)),
    *("upgrade", "train", "sell", "examine", "rob", "draw", "other"),
)
POSITION_FEATURES = 182
MOST_ACTION_FEATURES = 22


class Standing:
    """How near one player is to ending the game, and with what."""

    def __init__(self, player: PublicPlayer, wealth: Wealth, unit: float, goal: int) -> None:
        self.player, self.wealth = player, wealth
        self.levels, self.stashed, self.room, self.empty, self.unbuilt, self.owed = progress(
            player, goal
        )
        self.short = max(self.owed - wealth.purse, 0)
        sales = self.short / min(unit, 8)
        takes = max(self.empty + sales - wealth.objects, 0)
        self.to_go = self.unbuilt + self.empty + sales + takes  # turns, if not robbed
        self.potential = wealth.score + wealth.best(self.empty)
        self.last_score = wealth.score + wealth.best(min(self.room, 1))  # with one more turn

    def features(self) -> list[float]:
        wealth, cubes, effects = self.wealth, cubes_of(self.player), self.wealth.effects
        return [
            wealth.score / PLACES,
            self.potential / PLACES,
            self.stashed / PLACES,
            self.levels / PLACES,
            min(self.room, 3) / 3,
            self.room > 0,
            self.empty == 1,
            self.owed / 18,
            self.short / 12,
            min(wealth.purse, 12) / 6,
            min(wealth.purse, 3) / 3,
            min(wealth.objects, 12) / 6,
            wealth.best_object / 2,
            max(self.empty - self.player["hand"], 0) / PLACES,
            self.to_go / 25,
            2 / (2 + self.to_go),
            2 / (2 + self.unbuilt + self.empty),
            sum(cubes) / 6,
            min(cubes) / 2,
            (3 - cubes.count(0)) / 3,
            self.player["gassed"],
            *[min(effects.get(effect, 0), 2) for effect in _EQUIPMENT],
            min(effects.get("cage", 0), 2),
        ]

    def endgame(self) -> list[float]:
        """What counts when a game is decided within a few turns."""
        best = self.wealth.best
        return [
            *[self.empty == cards for cards in (0, 2, 3)],
            best(1) / 2,
            best(2) - best(1),
            best(3) - best(2),
            min(self.player["hand"], 12) / 6,
            min(cubes_of(self.player)) == MAX_LEVEL,
        ]


class Situation:
    """A seat's view and its count of the cards. Making it changes neither."""

    def __init__(self, view: View, seat: int, memory: Memory, appraiser: Appraiser) -> None:
        assert view["you"] is not None
        self.view, self.seat, self.you, self.memory = view, seat, view["you"], memory
        self.deck, self.worth = appraiser.deck, appraiser.worth
        self.unit = appraiser.unit
        self.standings, goal = [], view["house_rules"]["cards_to_end"]
        for other, player in enumerate(view["players"]):
            holdings = memory.holdings[other]
            wealth = appraiser.own(self.you) if other == seat else appraiser.rival(holdings)
            self.standings.append(Standing(player, wealth, self.unit, goal))
        self.own = self.standings[seat]
        self.rivals = self.standings[:seat] + self.standings[seat + 1 :]
        self.loot = sorted([self.worth[card] for card in view["loot"]], reverse=True)
        running = [rival.last_score for rival in self.rivals if not rival.player["resigned"]]
        self.to_beat = max(running)
        # What the card that would fill our last place is worth.
        best, empty = self.own.wealth.best, self.own.empty
        self.last_kept = best(empty) - best(max(empty - 1, 0))
        self.risks = [
            risk(view, seat, index) if safe["combination"] else 1.0
            for index, safe in enumerate(self.you["safes"])
        ]
        self.dangers = [danger(view, seat, index) for index in range(len(self.risks))]
        self.targets = [
            (self.standings[owner].wealth.stacks[index].worth, approach(view, seat, owner, index))
            for owner, player in enumerate(view["players"])
            if owner != seat
            for index, safe in enumerate(player["safes"])
            if safe["cards"]
        ]

    def features(self) -> list[float]:
        """POSITION_FEATURES numbers: the table, the race, then us and the two rivals who matter."""
        richest = max(self.rivals, key=lambda rival: rival.potential)
        nearest = min(self.rivals, key=lambda rival: rival.to_go)
        of_richest = richest.features()
        return [
            *self._table(),
            *self._race(richest, nearest),
            *self.own.features(),
            *of_richest,
            *(of_richest if nearest is richest else nearest.features()),
            *self._finish(richest, nearest),
            *self.own.endgame(),
            *richest.endgame(),
            *self._locks(),
        ]

    def describe(self, action: Action) -> tuple[str, list[float]]:
        """An action's group, and up to MOST_ACTION_FEATURES numbers."""
        match action["kind"]:
            case "take":
                card = action["card"]
                return self._group("take", card), self._take(card)
            case "stash":
                card = action["card"]
                return self._group("stash", card), self._stash(card, action["safe"])
            case "use":
                return self._use(action)
            case "upgrade":
                cost = len(self.you["safes"][action["safe"]]["combination"]) + 1
                return "upgrade", self._own_safe(action["safe"]) + self._pay(action["pay"], cost)
            case "train":
                return "train", self._train(action["colour"], action["pay"])
            case "sell":
                return "sell", self._sell(action["card"], action["coins"])
            case "examine" | "rob":
                target = action["seat"], action["safe"]
                return action["kind"], self._rival_safe(*target) + self._swing(*target)
            case "draw":
                return "draw", self._draw()
        return "other", []

    def _table(self) -> list[float]:
        view, seats, endings = self.view, len(self.standings), self.view["endings"]
        bottom = self.memory.bottom
        coming = bottom[0] if bottom and view["deck"] == len(bottom) else None
        return [
            seats == 2,
            seats == 4,
            3 / max(self.unit, 3),
            view["round"] / 50,
            endings["full"] is not None,
            1 - min(endings["quiet"] / (QUIET_ROUNDS * seats), 1),
            2 / (2 + endings["dawn"]),
            1 / (1 + view["deck"] / seats),
            min(view["deck"], 60) / 30,
            min(self.deck.worth(view["fence"]), 24) / 12,
            sum(self.loot[:1]) / 2,
            sum(self.loot[1:2]) / 2,
            len(self.deck.equipment.intersection(view["loot"])) / 2,
            any(self.deck.effect.get(card) == "pickpocket" for card in view["loot"]),
            self.worth[coming] / 2 if coming else 0,
            coming in self.deck.equipment,
            view["phase"] == "theft",
        ]

    def _race(self, richest: Standing, nearest: Standing) -> list[float]:
        own = self.own
        exposed = [stack.worth * r for stack, r in zip(own.wealth.stacks, self.risks, strict=True)]
        in_time = own.wealth.score + own.wealth.best(min(nearest.empty, own.room))
        hauls = [worth / way.turns for worth, way in self.targets]
        return [
            tanh(own.last_score - self.to_beat),
            tanh((own.wealth.score - max([rival.wealth.score for rival in self.rivals])) / 3),
            tanh((own.potential - richest.potential) / 2),
            tanh((own.potential - self.to_beat) / 2),
            tanh((own.to_go - nearest.to_go) / 6),
            tanh((in_time - nearest.potential) / 2),
            sum(exposed) / 2,
            max(exposed),
            sum(hauls) / 3,
            max(hauls, default=0),
            max([rival.wealth.effects.get("pickpocket", 0) for rival in self.rivals]),
            max([rival.wealth.best_object for rival in self.rivals]) / 2,
            min(len([card for card in self.you["hand"] if card in self.deck.traps]), 4) / 2,
        ]

    def _finish(self, richest: Standing, nearest: Standing) -> list[float]:
        """The house rules, and who would win if both sides now did nothing but stash."""
        own, rules = self.own, self.view["house_rules"]

        def after(one: Standing, turns: int) -> float:
            return one.wealth.score + one.wealth.best(min(turns, one.room, one.empty))

        turns = min(own.empty, nearest.empty)
        return [
            rules["guess_hint"],
            rules["cards_to_end"] / PLACES,
            (self.view["endings"]["full"] or 0) / 2,
            self.standings[(self.seat + 1) % len(self.standings)] is nearest,
            *[nearest.empty == cards for cards in (2, 3)],
            tanh((own.empty - nearest.empty) / 2),
            tanh(4 * (own.last_score - self.to_beat)),
            tanh(2 * (own.wealth.score - self.to_beat)),
            tanh(2 * (own.last_score - richest.wealth.score)),
            tanh(2 * (after(own, turns) - max([after(rival, turns) for rival in self.rivals]))),
            tanh(after(own, turns + 1) - max([after(rival, turns) for rival in self.rivals])),
            sum(self.loot[2:3]),
        ]

    def _locks(self) -> list[float]:
        """Our safes, the most exposed first, and the three rivals' safes most worth a try."""
        ours, theirs = list[list[float]](), list[list[float]]()
        for index, stack in enumerate(self.own.wealth.stacks):
            safe, worth = self.you["safes"][index], stack.worth
            soon, now, traps = self.risks[index], self.dangers[index], stack.cages + stack.traps
            room = (len(safe["combination"]) - len(safe["cards"])) / MAX_LEVEL
            ours.append([worth * soon, worth * now, worth / 2, soon, now, traps, room])
        for worth, way in self.targets:
            soon, now = 1 / way.turns, 1 / way.suspects
            theirs.append([worth * soon, worth * now, worth / 2, soon, now, way.within_reach * now])
        theirs = (sorted(theirs, reverse=True) + [[0.0] * 6] * 3)[:3]
        return [number for safe in sorted(ours, reverse=True) + theirs for number in safe]

    def _group(self, verb: str, card: str) -> str:
        named = f"{verb} {self.deck.effect.get(card)}"
        return named if named in GROUPS else f"{verb} {self.deck.cards[card]['kind']}"

    def _take(self, card: str) -> list[float]:
        own, worth = self.own, self.worth[card]
        return [
            worth,
            max(worth - self.last_kept, 0) if own.empty else 0,
            min(self.you["hand"].count(card), 3),
            self.view["loot"].count(card) > 1,
            worth >= self.loot[0],
            max(worth - own.wealth.best(1), 0),
            tanh(2 * (own.wealth.score + worth - self.to_beat)),
        ]

    def _stash(self, card: str, index: int) -> list[float]:
        own, worth = self.own, self.worth[card]
        ends = own.empty == 1 and self.view["endings"]["full"] is None
        return [
            *self._own_safe(index),
            worth,
            worth * self.risks[index],
            worth >= own.wealth.best(1),
            ends,
            ends * tanh(2 * (own.wealth.score + worth - self.to_beat)),
            self.dangers[index],
            worth * self.dangers[index],
            own.wealth.stacks[index].top_cage + own.wealth.stacks[index].top_trap,
            ends * tanh(8 * (own.wealth.score + worth - self.to_beat)),
            ends
            * tanh(2 * (own.wealth.score + worth - self._exposed(index, worth) - self.to_beat)),
        ]

    def _exposed(self, index: int, added: float) -> float:
        """The most that one guess could expect to take, once a safe has gained that much."""
        worths = [stack.worth for stack in self.own.wealth.stacks]
        worths[index] += added
        return max([worth * danger for worth, danger in zip(worths, self.dangers, strict=True)])

    def _own_safe(self, index: int) -> list[float]:
        safe, stack = self.you["safes"][index], self.own.wealth.stacks[index]
        level, cards = len(safe["combination"]), len(safe["cards"])
        return [
            level == 1,
            level == 2,
            level == MAX_LEVEL,
            cards == 1,
            cards == 2,
            cards == level,
            stack.worth / 2,
            stack.cages,
            stack.traps,
            self.risks[index],
            stack.worth * self.risks[index],
        ]

    def _pay(self, coins: list[str], cost: int) -> list[float]:
        paid = self.deck.worth(coins)
        return [min(paid - cost, 6) / 2, min(self.own.wealth.purse - paid, 6) / 3]

    def _train(self, colour: Colour, coins: list[str]) -> list[float]:
        level = self.own.player["abilities"][colour]
        gains = [worth * way.gains[colour] for worth, way in self.targets]
        sure = [gain / way.suspects for gain, (_, way) in zip(gains, self.targets, strict=True)]
        return [
            level == 1,
            level == 2,
            sum(gains) / 2,
            max(gains, default=0),
            max(sure, default=0),
            *self._pay(coins, level + 1),
        ]

    def _sell(self, card: str, coins: list[str]) -> list[float]:
        brings, worth = self.deck.worth(coins), self.worth[card]
        return [
            worth,
            min(brings, 18) / 6,
            worth - brings / self.unit,
            min(brings, self.own.short) / 6,
            min(len(coins), 9) / 3,
            worth >= self.own.wealth.best_object,
        ]

    def _rival_safe(self, owner: int, index: int) -> list[float]:
        rival, way = self.standings[owner], approach(self.view, self.seat, owner, index)
        safe, stack = rival.player["safes"][index], rival.wealth.stacks[index]
        return [
            stack.worth / 2,
            stack.top_worth,
            stack.cages,
            stack.traps,
            safe["cards"] / MAX_LEVEL,
            safe["level"] / MAX_LEVEL,
            1 / way.suspects,
            log2(way.suspects) / 3,
            way.within_reach / way.suspects,
            stack.worth / way.turns,
            stack.worth / way.suspects,
            tanh((rival.potential - self.own.potential) / 2),
            rival.last_score >= self.to_beat,
            2 / (2 + rival.to_go),
        ]

    def _swing(self, owner: int, index: int) -> list[float]:
        """What emptying a rival's safe would do to the race."""
        rival, way = self.standings[owner], approach(self.view, self.seat, owner, index)
        stack, score = rival.wealth.stacks[index], self.own.wealth.score
        return [
            tanh(2 * (score - rival.wealth.score + stack.worth)),
            tanh(2 * (score - rival.wealth.score + stack.top_worth)),
            way.suspects == 1,
            way.turns <= rival.empty + 1,
            rival.empty <= 1,
            bool(rival.player["safes"][index]["heard_by"]),
        ]

    def _use(self, use: Use) -> tuple[str, list[float]]:
        effect, owner, index = self.deck.effect[use["card"]], use["seat"], use["safe"]
        if owner == self.seat:
            group, numbers = "use at home", self._own_safe(index)
            numbers += (
                self.dangers[index],
                self.dangers[index] * self.own.wealth.stacks[index].worth,
            )
        else:
            opens = chance(self.view, owner, index, use.get("cubes", ()))
            group, numbers = "use on a rival", self._rival_safe(owner, index)
            numbers += self.standings[owner].wealth.best_object, opens
            numbers += self._swing(owner, index)
        return f"use {effect}" if effect in _EQUIPMENT else group, numbers

    def _draw(self) -> list[float]:
        theft = self.view["theft"]
        assert theft is not None
        rival = self.standings[theft["owner"]]
        safe, stack = rival.player["safes"][theft["safe"]], rival.wealth.stacks[theft["safe"]]
        taken = sum([self.worth[card] for card in self.memory.taken])
        return [
            stack.top_worth,
            stack.top_cage,
            stack.top_trap,
            stack.worth / 2,
            taken / 2,
            taken * stack.top_cage,
            stack.top_trap * self.own.wealth.best(1),
            theft["taken"] / 2,
            safe["cards"] == 1,
            tanh((rival.potential - self.own.potential) / 2),
            tanh(2 * (self.own.wealth.score - rival.wealth.score)),
            tanh(2 * (self.own.wealth.score - rival.wealth.score + stack.top_worth)),
        ]
