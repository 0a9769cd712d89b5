"""A game with all its moves and events. What it returns is not copied, so do not edit it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from ladri.local.plain_data import plain
from protocol.actions import Action
from protocol.codec import MSGPACK
from protocol.errors import refusal
from protocol.events import Event
from protocol.parsing import parse_client_message
from protocol.replay import Move, Replay
from protocol.server_messages import State
from protocol.shuffle import fixed_secret
from protocol.views import Deal
from server.game.deck import Deck
from server.game.replay import record_of
from server.game.rules import replay_move
from server.game.state import RULES_VERSION, Game, News
from server.game.turns import new_game
from server.game.views import events
from server.tables.decisions import check_move
from server.tables.states import state


@dataclass(slots=True)
class RecordedGame:
    game: Game
    deal: Deal
    moves: list[Move]
    news: list[News]  # by step
    sampled: bool = False  # if so, the deal and the moves up to the sample are placeholders

    @classmethod
    def dealt(cls, deck: Deck, deal: Deal, rules: int = RULES_VERSION) -> Self:
        game = new_game(deck, deal, rules)
        return cls(game, deal, [], [game.news])

    def copy(self) -> Self:
        return replace(self, game=self.game.copy(), moves=self.moves.copy(), news=self.news.copy())

    def events(self, seat: int | None, after: int) -> list[Event]:
        return events([item for news in self.news[max(after + 1, 0) :] for item in news], seat)

    def state(self, seat: int | None, after: int) -> State:
        return state(self.game, seat, self.events(seat, after), self.deal)

    def decision(self, seat: int) -> State:
        """The seat's state, with the events since it last decided."""
        step = len(self.moves) - 1
        while step >= 0 and self.moves[step]["seat"] != seat:
            step -= 1
        return self.state(seat, after=step)

    def act(self, seat: int, step: int, action: object) -> Action:
        """Parse and check the move as a server would, and make it. Raises Refused."""
        checked = check_move(self.game, self.moves, seat, step, parse_action(step, action))
        self.record({"seat": seat, "action": checked, "timed_out": False})
        return checked

    def record(self, move: Move) -> None:
        """Make a move that is known to be legal."""
        replay_move(self.game, move)
        self.moves.append(move)
        self.news.append(self.game.news)

    def replay(self, players: Iterable[str]) -> Replay:
        return record_of(self.game, "", players, self.deal, self.moves)


def seeded_deal(seed: int, seats: int) -> Deal:
    """The deal of every table at `ladri serve --seed`."""
    if seats not in (2, 3, 4):
        raise ValueError(f"a game has 2 to 4 seats, not {seats!r}")
    return {"commitment": None, "secret": fixed_secret(seed), "randomness": [None] * int(seats)}


def parse_action(step: int, action: object) -> Action:
    """A copy of the action, as a server would read it. Raises Refused if it is malformed."""
    try:
        frame = MSGPACK.encode({"type": "act", "step": step, "action": plain(action)})
    except (TypeError, ValueError, OverflowError) as problem:
        raise refusal("bad_message", f"an action must be plain data: {problem}") from None
    message = parse_client_message(MSGPACK, frame)
    assert message["type"] == "act"
    return message["action"]
