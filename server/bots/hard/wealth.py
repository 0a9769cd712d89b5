"""What a player's cards are worth: exactly for our own, and on average for a rival's."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from protocol.views import You
from server.bots.estimates import mean_object_value, stash_odds
from server.bots.memory import Holdings, could_be_stashed
from server.game.deck import Deck

Odds = dict[str, float]  # for each card, how many of it to expect


class Stack(NamedTuple):
    """The cards in one safe."""

    worth: float
    traps: float
    cages: float
    top_worth: float
    top_trap: float
    top_cage: float


@dataclass(slots=True)
class Wealth:
    """Worth is in units of an ordinary Object."""

    stacks: list[Stack]
    score: float
    hand: list[tuple[float, float]]  # each card's worth and how many of it, the best first
    purse: float  # in Coins of 1
    objects: float
    best_object: float
    effects: Odds  # in the hand, by effect

    def best(self, cards: float) -> float:
        """The worth of this many of the hand's best cards."""
        total = 0.0
        for worth, copies in self.hand:
            if copies >= cards:
                return total + worth * cards
            total += worth * copies
            cards -= copies
        return total


class Appraiser:
    """Works out the `Wealth` of players who use one deck."""

    def __init__(self, deck: Deck) -> None:
        self.deck, self.unit = deck, mean_object_value(deck)
        self.worth = {id_: value / self.unit for id_, value in deck.value.items()}
        self._odds = {id_: stash_odds(card, self.unit) for id_, card in deck.cards.items()}
        # Training asks about the same holdings at many decisions in a row.
        self._rivals: dict[tuple[object, ...], Wealth] = {}

    def own(self, you: You) -> Wealth:
        stacks = [[{card: 1.0} for card in safe["cards"]] for safe in you["safes"]]
        return self._wealth({card: you["hand"].count(card) for card in you["hand"]}, stacks)

    def rival(self, holdings: Holdings) -> Wealth:
        key = (*holdings.owned, *holdings.stashes_in_order())
        if key not in self._rivals:
            self._rivals[key] = self._estimate(holdings)
        return self._rivals[key]

    def _estimate(self, holdings: Holdings) -> Wealth:
        """Each stash, the earliest first, takes a share of each card that it could have been."""
        left = dict.fromkeys(holdings.owned, 1.0)
        stacks: list[list[Odds]] = [[] for _ in holdings.stashes]
        for time, safe in holdings.stashes_in_order():
            free = could_be_stashed(holdings.owned, time)
            weights = [
                left[owned] * (self._odds[owned.card] if owned.stashed_by == inf else 1000)
                for owned in free
            ]
            total, odds = sum(weights) or 1.0, Odds()
            for owned, weight in zip(free, weights, strict=True):
                share = weight / total
                odds[owned.card] = odds.get(owned.card, 0.0) + share
                left[owned] = left[owned] - share if left[owned] > share else 0.0
            stacks[safe].append(odds)
        hand: Odds = {}
        for owned, share in left.items():
            if owned.stashed_by == inf:
                hand[owned.card] = hand.get(owned.card, 0.0) + share
        return self._wealth(hand, stacks)

    def _wealth(self, hand: Odds, safes: list[list[Odds]]) -> Wealth:
        deck, stacks = self.deck, [self._stack(cards) for cards in safes]
        ranked = sorted([(self.worth[card], n, card) for card, n in hand.items()], reverse=True)
        purse = objects = best_object = 0.0
        effects: Odds = {}
        for worth, copies, card in ranked:
            if card in deck.coins:
                purse += deck.value[card] * copies
            elif card in deck.objects:
                if objects < 1:
                    best_object += worth * min(copies, 1 - objects)
                objects += copies
            else:
                effects[deck.effect[card]] = effects.get(deck.effect[card], 0.0) + copies
        score = sum([stack.worth for stack in stacks])
        cards = [(worth, copies) for worth, copies, _ in ranked]
        return Wealth(stacks, score, cards, purse, objects, best_object, effects)

    def _stack(self, cards: list[Odds]) -> Stack:
        worth = traps = cages = top_worth = top_trap = top_cage = 0.0
        for odds in cards:
            top_worth = top_trap = top_cage = 0.0
            for card, share in odds.items():
                if card not in self.deck.traps:
                    top_worth += share * self.worth[card]
                elif self.deck.effect[card] == "cage":
                    top_cage += share
                else:
                    top_trap += share
            worth, traps, cages = worth + top_worth, traps + top_trap, cages + top_cage
        return Stack(worth, traps, cages, top_worth, top_trap, top_cage)
