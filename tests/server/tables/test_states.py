"""Each frame that a table sends decodes to exactly what the rules give."""

from random import Random

import pytest

from protocol.codec import JSON, MSGPACK
from protocol.shuffle import fixed_secret
from server.game.deck_file import built_in_deck
from server.game.legality import canonical
from server.game.offers import offers
from server.game.views import events, view
from server.tables.broadcaster import Broadcaster
from server.tables.client import Client
from server.tables.presence import Presence
from server.tables.record import Record
from server.tables.states import state
from tests.clock import FakeClock
from tests.server.game.positions import random_action


class Channel:
    def __init__(self, codec):
        self.codec, self.heard = codec, []

    def write(self, payload):
        self.heard.append(self.codec.decode(payload.decode() if self.codec.text else payload))


def table(seed, seats, deck):
    """A record, and a client in each codec for every seat and for spectators."""
    bot = {"name": "", "token": None, "bot": "random", "randomness": None}
    made = {"rules": 2, "cards": MSGPACK.encode(deck.cards), "secret": fixed_secret(seed)}
    made |= {"seeded": True, "seats": seats, "public": False, "clock_seconds": None}
    record = Record("", made | {"members": [(seat, bot) for seat in range(seats)]})
    presence = Presence(1, record, FakeClock(), None)
    for member in (None, *record.members, None):
        presence.clients += [Client(Channel(codec), 0, "", member) for codec in (JSON, MSGPACK)]
    return record, presence.clients, Broadcaster(record, presence)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 8))]
)
def test_every_frame_of_a_game_is_exactly_its_recipients_state(seed):
    deck, rng = built_in_deck(("standard", "classic")[seed % 2]), Random(seed)
    record, clients, broadcaster = table(seed, 2 + seed % 3, deck)
    record.apply({"kind": "started"})
    game = record.game
    while True:
        if rng.random() < 0.1:  # as a card might, with no event that says whom it touched
            rng.choice(game.players).hand.insert(0, "coin-1")
        if rng.random() < 0.03:  # or one that edits what it should have replaced
            rng.choice(game.players).safes[0].failed.append([])
        clock = rng.choice([{}, {"clock_ms": 37}])
        broadcaster.send_state(clock.get("clock_ms"))
        for client in clients:
            seat, sent = client.seat, client.channel.heard.pop()
            assert sent == state(game, seat, events(game.news, seat), record.deal) | clock
            assert sent["view"] == view(game, seat)
            assert sent["offers"] == (offers(game) if seat == game.to_act else [])
        if not record.mover:
            break
        action = canonical(random_action(rng, offers(game)))
        record.apply({"kind": "moved", "seat": game.to_act, "action": action, "timed_out": False})
