"""What a recipient is sent of one step of a game."""

from typing import Any, cast

from protocol.codec import Codec
from protocol.events import Event
from protocol.server_messages import State
from protocol.views import Deal, Result, View
from server.game import views
from server.game.offers import offers
from server.game.state import Game, Secret
from server.game.turns import outcome
from server.game.views import own_view, view


def state(game: Game, seat: int | None, events: list[Event], deal: Deal) -> State:
    """What a seat is sent; with None, what a spectator is."""
    fields = _without_view(game, seat, events, _result(game, deal))
    return cast(State, {**fields, "view": view(game, seat)})


def in_hindsight(game: Game, seat: int | None) -> tuple[View, list[Event]]:
    """A step of a finished game as a seat saw it; with None, with every secret shown."""
    if seat is not None:
        return view(game, seat), views.events(game.news, seat)
    events = [item.private if isinstance(item, Secret) else item for item in game.news]
    return {**view(game, None), "shown": views.everything(game)}, events


class StateEncoder:
    """Encodes `state` for each recipient of one step, and the view's public part only once.

    Make a new one whenever states are sent: with nothing kept between steps, nothing can be stale.
    """

    def __init__(self, codec: Codec, game: Game, deal: Deal, clock_ms: int | None) -> None:
        self._codec, self._game, self._clock_ms = codec, game, clock_ms
        self._result = _result(game, deal)
        public = cast(dict[str, Any], view(game, None))
        del public["you"]
        self._public = codec.encode(public)

    def encode(self, seat: int | None, events: list[Event]) -> bytes:
        codec, game = self._codec, self._game
        fields = _without_view(game, seat, events, self._result)
        if self._clock_ms is not None:
            fields["clock_ms"] = self._clock_ms
        you = codec.encode(None if seat is None else own_view(game, seat))
        whole_view = codec.with_field(self._public, "you", you)
        return codec.with_field(codec.encode(fields), "view", whole_view)


def _without_view(
    game: Game, seat: int | None, events: list[Event], result: Result | None
) -> dict[str, Any]:
    return {
        "type": "state",
        "step": game.step,
        "seat": seat,
        "events": events,
        "offers": offers(game) if seat == game.to_act else [],
        "result": result,
    }


def _result(game: Game, deal: Deal) -> Result | None:
    ending = outcome(game)
    return {**ending, "deal": deal} if ending else None
