"""A position as numbers, for `judge`. They speak of kinds and effects, so any deck has them.

Each is scaled to lie mostly between 0 and 1. After a change here, fit the judge again.
"""

from server.bots.locks import approach, cubes_of, matching, suspects_of
from server.bots.outlook import SLOTS, TO_TOP
from server.game.state import LAST_ROUND, QUIET_ROUNDS, Game, Player


class Measures:
    """Of an imagined game, between two turns."""

    def __init__(self, game: Game, par: float) -> None:
        self.game = game
        standings = [_Standing(game, player, par) for player in game.players]
        soonest = min([standing.to_go for standing in standings])
        left = 1.0 if game.last_turns is not None else min(soonest, LAST_ROUND + 1 - game.round)
        self._players = [standing.numbers(left) for standing in standings]
        self._table = _table(game, par, left)

    def of_pair(self, first: int, second: int) -> list[float]:
        """Two players, the one whose turn comes sooner first."""
        seats, turn, last = len(self._players), self.game.turn, self.game.last_turns
        waits = [(seat - turn) % seats for seat in (first, second)]
        turns = [wait / seats for wait in waits]
        done = [float(last is not None and wait >= last) for wait in waits]
        return self._players[first] + self._players[second] + self._table + turns + done


class _Standing:
    def __init__(self, game: Game, player: Player, par: float) -> None:
        deck = game.deck
        self.game, self.player, self.par = game, player, par
        self.levels = self.held = self.owed = self.score = 0
        for safe in player.safes:
            self.levels += len(safe.combination)
            self.held += len(safe.cards)
            self.owed += TO_TOP[len(safe.combination)]
            self.score += deck.worth(safe.cards)
        self.purse = deck.worth([card for card in player.hand if card in deck.coins])
        self.objects = len([card for card in player.hand if card in deck.objects])
        self.values = sorted([deck.value[card] for card in player.hand], reverse=True)
        self.sales = max(self.owed - self.purse, 0) / par
        self.takes = max(SLOTS - self.held + self.sales - self.objects, 0.0)
        self.to_go = 2 * SLOTS - self.levels - self.held + self.sales + self.takes

    def numbers(self, left: float) -> list[float]:
        """`left` is about how many turns each player still has."""
        player, par, values = self.player, self.par, self.values
        empty, room, full = SLOTS - self.held, self.levels - self.held, SLOTS * par
        effects = [self.game.deck.effect.get(card) for card in player.hand]
        cubes = cubes_of(player.abilities)
        in_time = min(int(left if left <= room else (left + room) / 2), empty)
        return [
            self.score / full,
            (self.score + sum(values[:in_time])) / full,
            (self.score + sum(values[:empty])) / full,
            sum(values[: min(room, 1)]) / par,
            self.held / SLOTS,
            self.levels / SLOTS,
            min(room, 3) / 3,
            self.owed / 18,
            min(self.purse, self.owed) / 9,
            min(max(self.purse - self.owed, 0), 6) / 6,
            min(self.purse, 3) / 3,
            self.objects / SLOTS,
            max(empty - len(values), 0) / SLOTS,
            self.sales / 3,
            self.takes / SLOTS,
            self.to_go / 20,
            1 / (1 + self.to_go),
            float("dynamite" in effects),
            float("skeleton-key" in effects),
            float("stethoscope" in effects),
            float("alarm" in effects),
            float("dog" in effects or "gas" in effects),
            (3 - cubes.count(0)) / 3,
            sum(cubes) / 6,
            float(player.gassed),
            *self._exposure(),
        ]

    def _exposure(self) -> list[float]:
        """What rivals could steal, and how soon."""
        deck, player = self.game.deck, self.player
        total = worst = easiest = top = guarded = bare = 0.0
        for index, safe in enumerate(player.safes):
            if not safe.combination:
                continue
            risk = self._risk(index)
            if not safe.cards:
                bare += risk
                continue
            reach = 0.0
            for card in safe.cards:
                if card not in deck.traps:
                    reach += 0.5 + deck.value[card] / self.par / 2
                else:
                    reach *= 0.2 if deck.effect[card] == "alarm" else 0.8
            total += reach * risk
            worst = max(worst, reach * risk)
            easiest = max(easiest, risk)
            top = max(top, deck.value[safe.cards[-1]] / self.par)
            guarded += safe.cards[-1] in deck.traps
        return [total, worst, easiest, top, guarded, bare]

    def _risk(self, index: int) -> float:
        """One over the turns in which the best-placed rival could open a safe."""
        players, safe, risk = self.game.players, self.player.safes[index], 0.0
        public = suspects_of(len(safe.combination), safe.revealed, safe.ruled_out, safe.failed)
        for rival in players:
            if rival is not self.player:
                possible = public
                for heard in rival.heard:
                    if players[heard["owner"]] is self.player and heard["safe"] == index:
                        possible &= matching(len(safe.combination), tuple(heard["cubes"]))
                way = approach(len(safe.combination), possible, cubes_of(rival.abilities))
                risk = max(risk, 1 / (way.turns + way.training))
        return risk


def _table(game: Game, par: float, left: float) -> list[float]:
    deck, seats = game.deck, len(game.players)
    values = sorted([deck.value[card] for card in game.loot], reverse=True)
    effects = [deck.effect.get(card) for card in game.loot]
    coming = [card for card in game.pile if card not in deck.coins][:2]
    return [
        (seats - 2) / 2,
        left / 20,
        1 / (1 + left),
        float(game.last_turns is not None),
        game.round / LAST_ROUND,
        max(game.turns_played - game.quiet_since, 0) / (QUIET_ROUNDS * seats),
        sum(values[:1]) / par,
        sum(values[1:2]) / par,
        float("dynamite" in effects),
        float("skeleton-key" in effects),
        deck.worth(coming) / par / 2,
        min(deck.worth(game.fence) / par, 2) / 2,
        1 / (1 + len(game.pile) / seats),
    ]
