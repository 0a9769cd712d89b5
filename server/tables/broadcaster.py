"""Keeps a table's clients up to date. Each is sent only what it has not been told."""

from collections.abc import Iterable

from protocol.codec import Codec
from protocol.server_messages import ServerMessage, State
from server.game.views import own_view
from server.tables import messages
from server.tables.client import Client
from server.tables.presence import Presence
from server.tables.record import Record
from server.tables.states import state


def broadcast(clients: Iterable[Client], message: ServerMessage) -> None:
    encoded: dict[Codec, bytes] = {}
    for client in clients:
        codec = client.channel.codec
        if codec not in encoded:
            encoded[codec] = codec.encode(message)
        client.channel.write(encoded[codec])


def send_roster(record: Record, presence: Presence) -> None:
    roster = messages.roster(record, presence.away_since)
    behind = [client for client in presence.clients if client.told.roster != roster]
    broadcast(behind, roster)
    for client in presence.clients:
        client.told.roster = roster


def send_state(record: Record, clients: list[Client], clock_ms: int | None) -> None:
    game = record.game
    if game is None or all(client.told.step == game.step for client in clients):
        return
    public = state(game, None, [], record.deal, record.code)
    if clock_ms is not None:
        public["clock_ms"] = clock_ms
    frames: dict[object, bytes] = {}  # spectators who have been told the same get the same frame
    for client in clients:
        told, codec, seat = client.told, client.channel.codec, client.seat
        if told.step != game.step:
            reader = seat, told.events, client.language, codec.text
            if reader not in frames:
                frames[reader] = codec.encode(_state_for(client, public, record))
            client.channel.write(frames[reader])
            told.step = told.events = game.step


def _state_for(client: Client, public: State, record: Record) -> State:
    """What everyone may know, and then what only this client's seat may."""
    message, seat, game = public.copy(), client.seat, record.game
    message["events"] = record.history(seat, client.told.events)
    if game and seat is not None:
        player = game.players[seat]
        message["seat"] = seat
        message["view"] = {**public["view"], "you": own_view(player, game.deck)}
        if seat == game.to_act and not player.resigned:
            message["offers"] = record.offers
    if client.language:
        return messages.narrator(record, client.language).state(message)
    return message
