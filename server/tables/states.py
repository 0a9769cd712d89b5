"""A table's `state` messages in one codec, pieced together so that little is encoded twice.

What all recipients share is encoded once a step. A player's part is encoded when it changes.
"""

from collections.abc import Iterable
from typing import Any

from protocol.codec import HOLE, Codec
from protocol.events import Event
from protocol.server_messages import State
from server.game.offers import offers
from server.game.state import Game, Secret
from server.game.turns import outcome
from server.game.views import events, own_view, public_player, view_around
from server.tables.record import Record


class States:
    def __init__(self, record: Record, codec: Codec) -> None:
        self._record, self._codec = record, codec
        self._seats = [codec.encode(seat) for seat in range(record.seats)]
        self._null, self._empty = codec.encode(None), codec.encode([])
        self._step = -2
        self._clock_ms: int | None = None
        self._to_act: int | None = None
        self._template = self._public_events = self._spectators = b""
        self._private_events: dict[int, bytes] = {}
        self._players: list[bytes] = []
        self._own: list[bytes] = []

    def update(self, clock_ms: int | None) -> None:
        """Call this first, whenever the game may have moved."""
        game = self._record.game
        assert game
        if game.step != self._step:
            self._encode_step(game)
        elif clock_ms == self._clock_ms:
            return
        view, ending = view_around(game, [HOLE] * len(game.players), HOLE), outcome(game)
        state: State = {
            "type": "state",
            "step": game.step,
            "seat": HOLE,
            "view": view,
            "events": HOLE,
            "offers": HOLE,
            "result": {**ending, "deal": self._record.deal} if ending else None,
        }
        if clock_ms is not None:
            state["clock_ms"] = clock_ms
        self._template, self._spectators = self._codec.template(state), b""
        self._clock_ms, self._to_act = clock_ms, view["to_act"]

    def encode(self, seat: int, told: bytes = b"") -> bytes:
        """With the events of the latest step, unless others are given."""
        game = self._record.game
        assert game
        return self._template % (
            self._seats[seat],
            *self._players,
            self._own[seat],
            told or self._private_events.get(seat, self._public_events),
            self._codec.encode(offers(game)) if seat == self._to_act else self._empty,
        )

    def for_spectators(self) -> bytes:
        self._spectators = self._spectators or self._unseated(self._public_events)
        return self._spectators

    def with_history(self, seat: int | None, history: list[Event]) -> bytes:
        told = self._codec.encode(history)
        return self._unseated(told) if seat is None else self.encode(seat, told)

    def _unseated(self, told: bytes) -> bytes:
        return self._template % (self._null, *self._players, self._null, told, self._empty)

    def _encode_step(self, game: Game) -> None:
        encode, public = self._codec.encode, events(game.news, None)
        changed = _changed(public) if game.step == self._step + 1 else None
        if changed is None:
            changed = range(len(game.players))
            self._players, self._own = [b""] * len(changed), [b""] * len(changed)
        for seat in changed:
            self._players[seat] = encode(public_player(game.players[seat]))
            self._own[seat] = encode(own_view(game, seat))
        self._step, self._public_events, self._private_events = game.step, encode(public), {}
        for item in game.news:
            if isinstance(item, Secret):
                self._private_events[item.seat] = encode(events(game.news, item.seat))


def _changed(public: list[Any]) -> Iterable[int] | None:
    """The seats that these events have changed; None for all."""
    seats = set()
    for event in public:
        kind = event["kind"]
        if kind == "theft_ended":  # it wipes what anyone had heard
            return None
        if "owner" in event:
            seats.add(event["owner"])
        if "seat" in event and kind != "examined" and kind != "rob_failed":
            seats.add(event["seat"])
    return seats
