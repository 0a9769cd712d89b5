"""The moves that the server makes: for its own bots, and in place of people who do not move."""

from random import Random

from protocol.events import Event
from server.bots import tutor
from server.bots.levels import LEVELS
from server.bots.sight import Sight
from server.game.legality import canonical, objection
from server.game.views import events, view
from server.tables.entries import Moved
from server.tables.record import Record

_RNG = Random()  # seeded by the operating system, so that a bot's moves say nothing of the deal


class BotMoves:
    def __init__(self, record: Record) -> None:
        self._record = record
        # The events that each `hard` bot has seen, by seat, from which it counts cards. They are
        # kept because replaying the game would cost more than choosing the move.
        self._histories: dict[int, list[Event]] = {}

    def note_step(self) -> None:
        """Call after every step."""
        assert self._record.game
        for seat, history in self._histories.items():
            history += events(self._record.game.news, seat)

    def move(self, *, timed_out: bool) -> Moved:
        """A move for whoever must decide. For a person, the `normal` bot chooses it."""
        record, game, mover = self._record, self._record.game, self._record.mover
        assert game and mover
        seat = mover.seat
        if mover.bot == "hard" and seat not in self._histories:
            self._histories[seat] = record.history(seat, -1)
        history = self._histories.get(seat, [])
        sight = Sight(record.deck.cards, seat, view(game, seat), record.offers, history)
        choose = tutor.choose if record.tutorial and mover.bot else LEVELS[mover.bot or "normal"]
        action = canonical(choose(sight, _RNG))
        if objection(game, action, record.offers):
            raise RuntimeError("a bot chose a move that is not on offer")
        entry: Moved = {"kind": "moved", "seat": seat, "action": action, "timed_out": timed_out}
        if not (mover.bot or timed_out or record.has_resigned(mover)):
            entry["stood_in"] = True
        return entry
