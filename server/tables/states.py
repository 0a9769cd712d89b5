"""What a recipient is sent of one step of a game."""

from protocol.events import Event
from protocol.server_messages import State
from protocol.views import Deal, View
from server.game import views
from server.game.offers import offers
from server.game.state import Game, Secret
from server.game.turns import outcome


def state(game: Game, seat: int | None, events: list[Event], deal: Deal, table: str = "") -> State:
    """What a seat is sent; with None, what a spectator is."""
    ending = outcome(game)
    return {
        "type": "state",
        "table": table,
        "step": game.step,
        "seat": seat,
        "view": views.view(game, seat),
        "events": events,
        "offers": offers(game) if seat is not None and seat == game.to_act else [],
        "result": {**ending, "deal": deal} if ending else None,
    }


def view_in_hindsight(game: Game, seat: int | None) -> View:
    """A step of a finished game as a seat saw it; with None, with every secret shown."""
    view = views.view(game, seat)
    return {**view, "shown": views.everything(game)} if seat is None else view


def events_in_hindsight(game: Game, seat: int | None) -> list[Event]:
    if seat is None:
        return [item.private if isinstance(item, Secret) else item for item in game.news]
    return views.events(game.news, seat)
