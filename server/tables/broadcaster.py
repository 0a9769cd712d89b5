"""Keeps a table's clients up to date. Each method sends only what is news to someone."""

from collections.abc import Iterable

from protocol.codec import MSGPACK, Codec
from protocol.server_messages import ServerMessage
from server.game.views import events
from server.tables import messages
from server.tables.client import Client
from server.tables.presence import Presence
from server.tables.record import Record
from server.tables.states import FrameMaker, StateEncoder


def broadcast(clients: Iterable[Client], message: ServerMessage) -> None:
    encoded: dict[Codec, bytes] = {}
    for client in clients:
        codec = client.channel.codec
        if codec not in encoded:
            encoded[codec] = codec.encode(message)
        client.channel.write(encoded[codec])


class Broadcaster:
    def __init__(self, record: Record, presence: Presence) -> None:
        self._record, self._presence = record, presence
        self.shows_votes = False  # in the last roster, which the next move makes stale
        self._roster = b""  # the last that was sent
        self._encoders: dict[Codec, StateEncoder] = {}
        self._step = record.game.step if record.game else -1

    def send_roster(self) -> None:
        roster = messages.roster(self._record, self._presence.away_since)
        before, self._roster = self._roster, MSGPACK.encode(roster)
        changed, self.shows_votes = before != self._roster, bool(roster["asked"])
        clients = [client for client in self._presence.clients if changed or client.wants_roster]
        broadcast(clients, roster)
        for client in clients:
            client.wants_roster = False

    def send_state(self, clock_ms: int | None) -> None:
        record, game = self._record, self._record.game
        if game is None:
            return
        stepped, self._step = game.step != self._step, game.step
        makers: dict[Codec, FrameMaker] = {}
        for_spectators: dict[Codec, bytes] = {}
        for client in self._presence.clients:
            after, codec, seat = client.wants_events_after, client.channel.codec, client.seat
            if after is None and not stepped:
                continue
            if codec not in makers:
                if codec not in self._encoders:
                    self._encoders[codec] = StateEncoder(codec, game, record.deal)
                makers[codec] = self._encoders[codec].now(record.offers, clock_ms)
            if after is not None:
                frame = makers[codec](seat, record.history(seat, after))
                client.wants_events_after = None
            elif seat is not None:
                frame = makers[codec](seat, events(game.news, seat))
            elif not (frame := for_spectators.get(codec, b"")):
                frame = makers[codec](None, events(game.news, None))
                for_spectators[codec] = frame
            client.channel.write(frame)
