from collections import Counter
from itertools import islice

import pytest

from ladri import LocalGame, sample_games
from tests.ladri.local_games import EVERY_CARD, finished, steps

DECKS = {"standard": "standard", "every card": EVERY_CARD}


def secrets(game):
    return [game.state(seat)["view"]["you"] for seat in range(game.seats)]


def owned(you):
    return Counter(you["hand"] + [card for safe in you["safes"] for card in safe["cards"]])


def check_samples(seats, deck, seed, every):
    states = [[] for _ in range(seats)]
    for game in steps(LocalGame(seats, seed, DECKS[deck]), seed):
        for seat in range(seats):
            states[seat].append(game.state(seat))
        if game.step % every and not states[0][-1]["view"]["theft"]:
            continue
        seat = (game.step + seed) % seats
        sample = next(sample_games(states[seat], game.cards, seed))
        assert sample.state(seat, after=-1) == game.state(seat, after=-1)
        assert sample.state(None, after=-1) == game.state(None, after=-1)
        assert list(map(owned, secrets(sample))) == list(map(owned, secrets(game)))
        check_locks(states[seat][-1]["view"], secrets(sample))
        if game.step % (every * 10) == 0:
            check_the_cards_at_the_end(sample, seed)


def check_locks(view, guessed):
    for public, you in zip(view["players"], guessed, strict=True):
        for seen, safe in zip(public["safes"], you["safes"], strict=True):
            cubes = safe["combination"]
            for cube, shown, wrong in zip(cubes, seen["revealed"], seen["ruled_out"], strict=True):
                assert shown in (None, cube)
                assert cube not in wrong
            for guess in seen["failed"]:
                assert any(one not in (None, cube) for one, cube in zip(guess, cubes, strict=False))
    for you in guessed:
        for heard in you["heard"]:
            cubes = guessed[heard["owner"]]["safes"][heard["safe"]]["combination"]
            assert cubes[: len(heard["cubes"])] == heard["cubes"]


def check_the_cards_at_the_end(sample, seed):
    for _ in steps(sample, seed):
        pass
    view = sample.state(None)["view"]
    found = Counter(view["loot"] + view["fence"] + view["shown"]["deck"])
    found = sum(map(owned, view["shown"]["players"]), found)
    assert found == {id_: card["copies"] for id_, card in sample.cards.items()}


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_sample_agrees_with_all_that_the_seat_has_seen(seats, deck):
    check_samples(seats, deck, seed=seats, every=9)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10, 28))
def test_samples_agree_throughout_many_games(seed):
    check_samples(2 + seed % 3, [*DECKS][seed % 2], seed, every=3)


def test_samples_differ_in_what_is_hidden_and_repeat_with_their_seed():
    game = LocalGame.from_replay(finished().replay(), step=40)

    def rivals(seed):
        samples = sample_games([game.state(0, after=-1)], game.cards, seed)
        return [repr(sample.state(1)["view"]["you"]) for sample in islice(samples, 10)]

    assert len(set(rivals(1))) > 3
    assert rivals(1) == rivals(1) != rivals(2)


def test_in_a_sample_a_rival_has_not_heard_the_seats_secrets():
    game = LocalGame.from_replay(finished().replay(), step=60)
    own = game.state(0, after=-1)
    assert "you_upgraded" in repr(own)
    assert "you_" not in repr(next(sample_games([own], game.cards)).state(1, after=-1))


def test_states_that_leave_out_events_are_refused():
    game = LocalGame.from_replay(finished().replay(), step=9)
    with pytest.raises(ValueError, match="the events of step 0 are missing"):
        sample_games([game.state(0)], game.cards)
    with pytest.raises(ValueError, match="not of a spectator"):
        sample_games([game.state(None, after=-1)], game.cards)


def test_one_state_in_place_of_a_list_is_named():
    game = LocalGame()
    with pytest.raises(ValueError, match="not one state"):
        sample_games(game.decision(), game.cards)
