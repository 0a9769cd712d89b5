"""What a recipient is sent of one step of a game."""

import dataclasses
import marshal
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from protocol.actions import Offer
from protocol.codec import Codec
from protocol.events import Event
from protocol.server_messages import State
from protocol.views import Deal, Result, View
from server.game import views
from server.game.offers import offers
from server.game.state import Game, Player, Safe, Secret
from server.game.turns import outcome
from server.game.views import view

FrameMaker = Callable[[int | None, list[Event]], bytes]

_SAFE_FIELDS = attrgetter(*(field.name for field in dataclasses.fields(Safe)))
_PLAYER_FIELDS = attrgetter(*(f.name for f in dataclasses.fields(Player) if f.name != "safes"))


def state(game: Game, seat: int | None, events: list[Event], deal: Deal) -> State:
    """What a seat is sent; with None, what a spectator is."""
    return {
        "type": "state",
        "step": game.step,
        "seat": seat,
        "view": view(game, seat),
        "events": events,
        "offers": offers(game) if seat == game.to_act else [],
        "result": _result(game, deal),
    }


def in_hindsight(game: Game, seat: int | None) -> tuple[View, list[Event]]:
    """A step of a finished game as a seat saw it; with None, with every secret shown."""
    if seat is not None:
        return view(game, seat), views.events(game.news, seat)
    events = [item.private if isinstance(item, Secret) else item for item in game.news]
    return {**view(game, None), "shown": views.everything(game)}, events


class _EncodedPlayer(NamedTuple):
    made_from: object  # a deep copy of every field of the player
    public: bytes
    own: bytes


class StateEncoder:
    """Encodes one game's `state` messages, and what their recipients share only once.

    Most moves change one player. A player's parts are made from that player alone, and are used
    again only while the whole player is equal to the one that they were made from.
    """

    def __init__(self, codec: Codec, game: Game, deal: Deal) -> None:
        self._codec, self._game, self._deal = codec, game, deal
        self._players = [_EncodedPlayer(None, b"", b"")] * len(game.players)

    def now(self, offered: list[Offer], clock_ms: int | None) -> FrameMaker:
        """From a seat and its events to its frame, for the game as it is at this moment."""
        codec, game, players, end = self._codec, self._game, self._players, self._codec.map_end
        for seat, player in enumerate(game.players):
            fields = _PLAYER_FIELDS(player), *map(_SAFE_FIELDS, player.safes)
            if fields != players[seat].made_from:
                players[seat] = _EncodedPlayer(
                    marshal.loads(marshal.dumps(fields)),  # deepcopy would cost more than it saves
                    codec.encode(views.public_player(player)),
                    codec.encode(views.own_view(player, game.deck)),
                )
        table = codec.open_field(codec.encode(views.table_view(game)), "players")
        everyone = codec.list_of([player.public for player in players])
        shared, to_act = codec.open_field(table + everyone + end, "you"), game.to_act
        rest: dict[str, object] = {
            "type": "state",
            "step": game.step,
            "result": _result(game, self._deal),
        }
        if clock_ms is not None:
            rest["clock_ms"] = clock_ms

        def encode(seat: int | None, events: list[Event]) -> bytes:
            rest["seat"], rest["events"] = seat, events
            rest["offers"] = offered if seat == to_act else []
            you = codec.encode(None) if seat is None else players[seat].own
            return b"".join((codec.open_field(codec.encode(rest), "view"), shared, you, end, end))

        return encode


def _result(game: Game, deal: Deal) -> Result | None:
    ending = outcome(game)
    return {**ending, "deal": deal} if ending else None
