"""The `hard` bot: it tries its best moves in many games that agree with what it has seen.

In each imagined game every candidate is made, `normal` plays all seats for a few turns, and the
judge scores the position. `normal` sees only its own seat's view there, so no plan relies on
knowing what was merely guessed. Round by round the worse half of the candidates is dropped.
"""

from math import ceil, log2, sqrt
from random import Random

from protocol.actions import Action
from server.bots.candidates import candidates
from server.bots.judge import chance
from server.bots.normal import choose_by_habit
from server.bots.outlook import SLOTS, par_value
from server.bots.sight import Sight
from server.bots.worlds import Worlds
from server.game.deck import Deck
from server.game.offers import offers
from server.game.rules import apply
from server.game.state import Game
from server.game.views import view

WORK = 7000  # moves made and positions judged for one decision, at two seats
TURNS = 2  # played out after the candidate
HABIT = 0.003  # the chance of winning by which a move must beat the one that `normal` would make
# With several rivals the judge is less sure, and robbing whoever leads can go on until dawn.
CROWD_HABIT = 0.025
CROWD_HASTE = 0.01  # the chance of winning that each level and stashed card counts for on top
SLIGHT = 0.002  # a gain in the chance of winning which is not worth more thought
_BATCH = 16  # the worlds between two looks at whether the choice is already clear


def choose_by_search(sight: Sight, rng: Random, work: int = WORK) -> Action:
    actions = candidates(sight, rng)
    if len(actions) == 1:
        return actions[0]
    search = _Search(sight, actions, rng)
    work = work * 2 // len(sight.view["players"])  # a move costs more at a larger table
    alive = list(range(len(actions)))
    for rounds_left in range(ceil(log2(len(actions))), 0, -1):
        until = search.work + (work - search.work) // rounds_left
        while len(alive) > 1:
            search.try_in_a_world(alive)
            if len(search.results[alive[0]]) % _BATCH == 0:
                alive = search.contenders(alive)
            if search.work >= until:
                break
        alive = search.ranked(alive)[: 2 ** (rounds_left - 1)]
    return actions[alive[0]]


class _Search:
    def __init__(self, sight: Sight, actions: list[Action], rng: Random) -> None:
        self.seat, self.actions, self.rng = sight.seat, actions, rng
        self.worlds = Worlds(Deck(sight.cards), sight)
        self.par = par_value(sight.cards)
        self.results: list[list[float]] = [[] for _ in actions]
        self.work = 0
        crowd = len(sight.view["players"]) > 2
        self.habit, self.haste = (CROWD_HABIT, CROWD_HASTE) if crowd else (HABIT, 0.0)

    def try_in_a_world(self, alive: list[int]) -> None:
        """The same world and the same luck for each, so that only the move makes a difference."""
        world, luck = self.worlds.imagine(self.rng), self.rng.getrandbits(32)
        for index in alive:
            game = world.copy()
            apply(game, self.actions[index])
            self._play_on(game, Random(luck), world.turns_played + 1 + TURNS)
            merit = chance(game, self.seat, self.par) + self.haste * _progress(game, self.seat)
            self.results[index].append(merit + self.habit * (index == 0))
            self.work += 2

    def ranked(self, alive: list[int]) -> list[int]:
        return sorted(alive, key=lambda index: -sum(self.results[index]))

    def contenders(self, alive: list[int]) -> list[int]:
        """Without those that are very unlikely to be much better than the best so far."""
        best, *others = self.ranked(alive)
        return [best, *(i for i in others if not _beaten(self.results[best], self.results[i]))]

    def _play_on(self, game: Game, rng: Random, until: int) -> None:
        while (seat := game.to_act) is not None and (
            game.turns_played < until or game.theft or game.last_turns
        ):
            sight = Sight(game.deck.cards, seat, view(game, seat), offers(game), [])
            apply(game, choose_by_habit(sight, rng))
            self.work += 1


def _progress(game: Game, seat: int) -> int:
    """Levels and stashed cards. A game that is over has none left to gain."""
    if game.reason:
        return 2 * SLOTS
    return sum([safe.level + len(safe.cards) for safe in game.players[seat].safes])


def _beaten(best: list[float], other: list[float]) -> bool:
    gaps = [a - b for a, b in zip(best, other, strict=True)]
    count, mean = len(gaps), sum(gaps) / len(gaps)
    variance = sum([(gap - mean) ** 2 for gap in gaps]) / (count - 1)
    # The last term stands for a rare event that so few worlds may have missed.
    return mean + SLIGHT > 2 * sqrt(variance / count) + 0.1 / count
