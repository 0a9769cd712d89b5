"""A table's `state` messages in one codec, pieced together so that little is encoded twice.

What all recipients share is encoded once a step. A player's part is encoded when it changes.
"""

from collections.abc import Iterable
from typing import Any

from protocol.codec import HOLE, Codec
from protocol.events import Event
from protocol.server_messages import State
from server.game.state import Game, Secret
from server.game.turns import outcome
from server.game.views import events, own_view, public_player, view_around
from server.tables.record import Record


class States:
    def __init__(self, record: Record, codec: Codec) -> None:
        self._record, self._codec = record, codec
        self._null, self._empty = codec.encode(None), codec.encode([])
        self._step = -2
        self._clock_ms: int | None = None
        self._template = self._public_events = b""
        self._confidants: list[int] = []  # the seats that hear more than the public events
        self._to_act: int | None = None
        self._players: list[bytes] = []
        self._own: list[bytes] = []

    def latest(self, seat: int | None, clock_ms: int | None) -> bytes:
        """With the events of the latest step."""
        game = self._update(clock_ms)
        if seat in self._confidants:
            return self._fill(seat, self._codec.encode(events(game.news, seat)))
        return self._fill(seat, self._public_events)

    def with_history(self, seat: int | None, told: list[Event], clock_ms: int | None) -> bytes:
        self._update(clock_ms)
        return self._fill(seat, self._codec.encode(told))

    def _fill(self, seat: int | None, told: bytes) -> bytes:
        if seat is None:
            return self._template % (self._null, *self._players, self._null, told, self._empty)
        encode = self._codec.encode
        offers = encode(self._record.offers()) if seat == self._to_act else self._empty
        return self._template % (encode(seat), *self._players, self._own[seat], told, offers)

    def _update(self, clock_ms: int | None) -> Game:
        game = self._record.game
        assert game
        if game.step != self._step:
            self._encode_step(game)
        elif clock_ms == self._clock_ms:
            return game
        ending = outcome(game)
        state: State = {
            "type": "state",
            "step": game.step,
            "seat": HOLE,
            "view": view_around(game, [HOLE] * len(game.players), HOLE),
            "events": HOLE,
            "offers": HOLE,
            "result": ending and {**ending, "deal": self._record.deal},
        }
        if clock_ms is not None:
            state["clock_ms"] = clock_ms
        self._template, self._clock_ms = self._codec.template(state), clock_ms
        return game

    def _encode_step(self, game: Game) -> None:
        encode, public = self._codec.encode, events(game.news, None)
        everyone = range(len(game.players))
        if game.step == self._step + 1:
            changed = _changed(public, everyone)
        else:
            changed = everyone
            self._players, self._own = [b"" for _ in everyone], [b"" for _ in everyone]
        for seat in changed:
            self._players[seat] = encode(public_player(game.players[seat]))
            self._own[seat] = encode(own_view(game, seat))
        self._public_events = encode(public)
        self._confidants = [item.seat for item in game.news if isinstance(item, Secret)]
        self._step, self._to_act = game.step, game.to_act


def _changed(public: list[Any], everyone: range) -> Iterable[int]:
    """Events name each seat that they change, except that a theft wipes what anyone had heard."""
    seats = set()
    for event in public:
        if event["kind"] == "theft_ended":
            return everyone
        seats.add(event.get("seat"))
        seats.add(event.get("owner"))
    seats.discard(None)
    return seats
