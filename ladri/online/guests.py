"""Whether the guests of a bot that stays on a server are playing, or only occupying tables."""

from collections.abc import Collection
from time import monotonic

from client_cli.connection import Connection
from protocol.server_messages import Sitter, State
from protocol.text import name_key

_MOST_TIMEOUTS = 2
_FIRST_MOVE_SECONDS = 30.0


class Guests:
    """The other people at one of the bot's tables."""

    def __init__(self, table: Connection) -> None:
        self._table = table
        self._have_moved = False
        self._timeouts = 0  # since any of them last moved
        self._last: State | None = None
        self._asked_at: float | None = None  # when one of them first had to decide

    @property
    def sitters(self) -> list[Sitter]:
        players = self._table.roster["players"]
        return [each for each in players if not each["bot"] and each["seat"] != self._table.seat]

    @property
    def have_stopped(self) -> bool:
        """Whether the clock has run out twice on each of them since any of them moved."""
        return self._timeouts >= _MOST_TIMEOUTS * max(len(self.sitters), 1)

    def follow(self, state: State) -> None:
        """Call this with each state of the game, in order."""
        seats = [sitter["seat"] for sitter in self.sitters]
        if not self._last:
            self._have_moved = state["step"] > 0  # in a resumed game, assume that they have
        elif self._last["view"]["to_act"] in seats:
            if any(event["kind"] == "timed_out" for event in state["events"]):
                self._timeouts += 1
            else:
                self._have_moved, self._timeouts = True, 0
        if self._asked_at is None and state["view"]["to_act"] in seats:
            self._asked_at = monotonic()
        self._last = state

    def _identities(self) -> set[str]:
        """Who the guests are. Idlers all get one identity, since they can change their names."""
        waited = 0 if self._asked_at is None else monotonic() - self._asked_at
        if not self._have_moved and waited > _FIRST_MOVE_SECONDS:
            return {""}
        return {sitter.get("player") or name_key(sitter["name"]) for sitter in self.sitters}

    def _reasons_to_stay(self) -> tuple[bool, bool, int]:
        step = self._last["step"] if self._last else 0
        return self._table.roster["phase"] != "over", self._have_moved, step


def extra_table(tables: Collection[Guests]) -> Guests | None:
    """The table to give up first, among those whose guests all sit at another table too."""

    def is_extra(guests: Guests) -> bool:
        elsewhere = {who for other in tables if other is not guests for who in other._identities()}
        return guests._identities() <= elsewhere

    return min(filter(is_extra, tables), key=Guests._reasons_to_stay, default=None)
