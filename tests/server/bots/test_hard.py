from functools import partial
from itertools import islice
from random import Random

from server.bots.hard import choose_by_search
from server.bots.judge import chance
from server.bots.match import play
from server.bots.normal import choose_by_habit
from server.bots.outlook import par_value
from server.game.deck_file import standard_deck
from server.game.turns import outcome
from tests.server.bots.sights import decisions
from tests.server.game.positions import DECK, FULL, player, position


def test_even_on_a_small_budget_it_beats_normal():
    wins, hard = 0, partial(choose_by_search, work=120)
    for seed in range(6):
        match = play(standard_deck(), [hard, choose_by_habit][:: 1 if seed % 2 else -1], seed)
        first = next(match).turn
        *_, game = match
        wins += outcome(game)["winners"] == [first if seed % 2 else 1 - first]
    assert wins >= 4


def test_three_of_them_need_not_rob_each_other_until_dawn():
    hard = partial(choose_by_search, work=60)
    endings = ([*play(standard_deck(), [hard] * 3, seed)][-1].reason for seed in range(1, 5))
    assert "full" in endings


def test_the_same_seed_gives_the_same_move_at_the_full_budget():
    _, sight = next(islice(decisions(standard_deck(), [choose_by_habit] * 2, 1), 40, None))
    assert choose_by_search(sight, Random(1)) == choose_by_search(sight, Random(1))


def test_the_judge_favours_the_seat_that_is_far_ahead_wherever_it_sits():
    par = par_value(DECK.cards)
    for leader in range(3):
        players = [player("ring", ["rr: ring"]) for _ in range(3)]
        players[leader] = player("crown crown", [*FULL[:2], "rrr: ring"])
        game = position(*players)
        game.turns_played = game.quiet_since = 90
        chances = [chance(game, seat, par) for seat in range(3)]
        assert chances.pop(leader) > 0.7
        assert max(chances) < 0.2
