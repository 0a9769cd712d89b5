from random import Random

import pytest

from protocol.codec import JSON, MSGPACK
from protocol.shuffle import fixed_secret
from server.game.offers import offers
from server.game.views import events, view
from server.tables import judge
from server.tables.record import Record
from server.tables.states import States
from tests.server.game.positions import DECK, random_action


def started(seed, seats):
    bot = {"name": "", "token": None, "bot": "random", "randomness": None}
    made = {"rules": 1, "cards": MSGPACK.encode(DECK.cards), "secret": fixed_secret(seed)}
    made |= {"seeded": True, "seats": seats, "public": False, "clock_seconds": None}
    record = Record("", made | {"members": [(seat, bot) for seat in range(seats)]})
    record.apply({"kind": "started"})
    return record


@pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=["json", "msgpack"])
def test_a_state_that_is_pieced_together_is_the_one_that_the_rules_give(codec):
    for seed in range(9):
        record, rng = started(seed, 2 + seed % 3), Random(seed)
        game, states = record.game, States(record, codec)
        while record.mover:
            action = random_action(rng, offers(game))
            record.apply(judge.bot_move(record, action, timed_out=rng.random() < 0.1))
            if rng.random() < 0.02:  # as when nobody uses this codec for a while
                continue
            for seat in (None, *range(record.seats)):
                clock_ms = rng.choice([None, None, None, 37])
                states.update(clock_ms)
                frame = states.for_spectators() if seat is None else states.encode(seat)
                state = codec.decode(frame.decode() if codec.text else frame)
                assert (state["step"], state["seat"]) == (game.step, seat)
                assert state["view"] == view(game, seat)
                assert state["events"] == events(game.news, seat)
                assert state["offers"] == (offers(game) if seat == game.to_act else [])
                assert state.get("clock_ms") == clock_ms
