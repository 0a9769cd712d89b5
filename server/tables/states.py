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
    made_from: bytes  # every field of the player, in depth
    public: bytes
    own: bytes


class StateEncoder:
    """Encodes one game's `state` messages, and what their recipients share only once.

    Most moves change one player. A player's parts are made from that player alone, and are used
    again only while the whole player is equal to the one that they were made from.
    """

    def __init__(self, codec: Codec, game: Game, deal: Deal) -> None:
        self._codec, self._game, self._deal = codec, game, deal
        self._players = [_EncodedPlayer(b"", b"", b"")] * len(game.players)
        self._seats = {seat: codec.encode(seat) for seat in (None, *range(len(game.players)))}
        self._null, self._no_offers = codec.encode(None), codec.encode([])

    def now(self, offered: list[Offer], clock_ms: int | None) -> FrameMaker:
        """From a seat and its events to its frame, for the game as it is at this moment."""
        codec, game, players = self._codec, self._game, self._players
        self._update_players()
        in_view = codec.extend(views.table_view(game), ("players", "you"))
        everyone = codec.list_of([player.public for player in players])
        common: dict[str, object] = {
            "type": "state",
            "step": game.step,
            "result": _result(game, self._deal),
        }
        if clock_ms is not None:
            common["clock_ms"] = clock_ms
        in_state = codec.extend(common, ("seat", "events", "offers", "view"))
        to_act, public = game.to_act, views.events(game.news, None)
        told = codec.encode(public)

        def encode(seat: int | None, events: list[Event]) -> bytes:
            return in_state % (
                self._seats[seat],
                told if events == public else codec.encode(events),
                codec.encode(offered) if seat == to_act else self._no_offers,
                in_view % (everyone, self._null if seat is None else players[seat].own),
            )

        return encode

    def _update_players(self) -> None:
        for seat, player in enumerate(self._game.players):
            fields = marshal.dumps((_PLAYER_FIELDS(player), *map(_SAFE_FIELDS, player.safes)), 2)
            if fields != self._players[seat].made_from:
                self._players[seat] = _EncodedPlayer(
                    fields,
                    self._codec.encode(views.public_player(player)),
                    self._codec.encode(views.own_view(player, self._game.deck)),
                )


def _result(game: Game, deal: Deal) -> Result | None:
    ending = outcome(game)
    return {**ending, "deal": deal} if ending else None
