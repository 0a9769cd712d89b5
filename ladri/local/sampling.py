"""Whole games that agree with all that one seat has seen, so that a search need not cheat."""

import random
from collections.abc import Iterable, Iterator
from operator import index
from typing import Any, cast

from ladri.local.local_game import LocalGame, copied, load_deck
from ladri.local.recorded_game import RecordedGame, seeded_deal
from ladri.local.strategy import add_events
from ladri.local.worlds import Worlds
from protocol.cards import Catalogue
from protocol.events import Event
from protocol.parsing import variants
from protocol.replay import Move
from protocol.server_messages import State
from server.bots.sight import Sight
from server.game.state import News, Secret

_EVENTS = variants(Event)
_UNKNOWN_MOVE: Move = {"seat": -1, "action": {"kind": "pass"}, "timed_out": False}


def sample_games(
    states: Iterable[State], cards: Catalogue, seed: int | None = None
) -> Iterator[LocalGame]:
    """Games without end, each at the step of the last state, with all that is hidden guessed.

    The states are one seat's, in order, and between them hold every event since the deal.
    """
    if isinstance(states, dict):
        raise ValueError("give a list of all the seat's states so far, not one state")
    history: list[Event] = []
    last = None
    for last in states:
        add_events(history, last)
    if last is None or last["seat"] is None:
        raise ValueError("give at least one state, of a seat and not of a spectator")
    if last["result"]:
        raise ValueError("the game is over")
    seat, step = last["seat"], last["step"]
    sight = Sight(cards, seat, copied(last["view"]), last["offers"], copied(history))
    worlds = Worlds(load_deck(cards), sight)
    news: list[News] = [[] for _ in range(step + 1)]
    for event in sight.history:
        news[event["step"]].append(_as_news(event, seat))
    deal = seeded_deal(0, len(last["view"]["players"]))
    rng = random.Random(random.getrandbits(64) if seed is None else index(seed))

    def sample() -> LocalGame:
        game = worlds.imagine(rng)
        game.news = news[-1]
        moves = [_UNKNOWN_MOVE] * step
        return LocalGame._around(RecordedGame(game, deal, moves, news.copy(), sampled=True))

    return iter(sample, None)


def _as_news(event: Event, seat: int) -> Event | Secret:
    """In a sample, the other seats must not learn this seat's secrets from the past."""
    if not event["kind"].startswith("you_"):
        return event
    kind, fields = event["kind"].removeprefix("you_"), cast(dict[str, Any], event)
    if kind not in _EVENTS:
        return Secret(seat, event, None)
    public = {name: fields[name] for name in _EVENTS[kind].__annotations__} | {"kind": kind}
    return Secret(seat, event, cast(Event, public))
