"""A table as its log describes it. Nothing here knows of sockets or time."""

from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from hmac import compare_digest
from typing import cast

from protocol.cards import Catalogue
from protocol.codec import MSGPACK
from protocol.events import Event
from protocol.server_messages import Rematch
from protocol.shuffle import commit
from protocol.views import Deal
from server.game import rules
from server.game.deck import Deck
from server.game.state import RULES_VERSION, Game
from server.game.turns import new_game
from server.game.views import events
from server.store.base import Phase
from server.tables.entries import Entry, Made, Moved, Newcomer, TooNew


def hash_token(token: str) -> bytes:
    return sha256(token.encode()).digest()


@dataclass(slots=True, eq=False)
class Member:
    """A person or a bot with a seat."""

    id: int  # never reused at this table, while a seat may be
    seat: int
    name: str
    token: bytes | None  # hashed; None for a bot, and once a person has left
    bot: str | None
    randomness: str | None
    stand_in: bool = False


class Record:
    def __init__(self, code: str, made: Made) -> None:
        if made["rules"] > RULES_VERSION:
            raise TooNew
        self.code = code
        self.head = 1
        self.deck = _deck(made["cards"])
        self.seats = made["seats"]
        self.public = made["public"]
        self.clock_seconds = made["clock_seconds"]
        self.commitment = None if made["seeded"] else commit(made["secret"])
        self.members: list[Member] = []  # in the order of their seats
        self.dead_tokens: list[bytes] = []
        self.game: Game | None = None
        self.moves: list[Moved] = []
        self.rematch: Rematch | None = None
        self._secret = made["secret"]
        self._arrivals = 0
        for seat, newcomer in made["members"]:
            self._seat(seat, newcomer)

    @property
    def phase(self) -> Phase:
        if self.game is None:
            return "lobby"
        return "over" if self.game.phase == "over" else "playing"

    @property
    def people(self) -> list[Member]:
        return [member for member in self.members if member.token]

    @property
    def host(self) -> Member | None:
        return min(self.people, key=lambda member: member.id, default=None)

    @property
    def mover(self) -> Member | None:
        """Who must decide now."""
        seat = self.game.to_act if self.game else None
        return None if seat is None else self.members[seat]

    @property
    def deal(self) -> Deal:
        """Secret until the game is over."""
        shares = [member.randomness for member in self.members]
        return {"commitment": self.commitment, "secret": self._secret, "randomness": shares}

    def holder(self, token: bytes) -> Member | None:
        return next((m for m in self.members if compare_digest(m.token or b"", token)), None)

    def history(self, seat: int | None, after: int) -> list[Event]:
        """The events of the steps above `after`, as a seat may know them."""
        if self.game is None or after >= self.game.step:
            return []
        if after == self.game.step - 1:
            return events(self.game.news, seat)
        game = new_game(self.deck, self.deal)
        told = events(game.news, seat) if after < 0 else []
        for move in self.moves:
            rules.replay_move(game, move)
            if game.step > after:
                told += events(game.news, seat)
        return told

    def preview(self, entry: Entry) -> "Record":
        """A copy, without its history, with the entry applied."""
        ahead = copy(self)
        ahead.members = [replace(member) for member in self.members]
        ahead.dead_tokens, ahead.moves, ahead.game = [], [], self.game and self.game.copy()
        ahead.apply(entry)
        return ahead

    def apply(self, entry: Entry) -> None:
        self.head += 1
        if entry["kind"] == "moved":
            assert self.game
            rules.replay_move(self.game, entry)
            self.moves.append(entry)
        elif entry["kind"] == "joined":
            taken = {member.seat for member in self.members}
            self._seat(min(set(range(self.seats)) - taken), entry)
            if len(self.members) == self.seats:
                self._start()
        elif entry["kind"] == "started":
            self._start()
        elif entry["kind"] == "contributed":
            self._member(entry["member"]).randomness = entry["randomness"]
        elif entry["kind"] == "rematched":
            self.rematch = {"type": "rematch", "table": entry["table"], "seat": entry["seat"]}
        else:
            assert entry["kind"] != "made"
            member = self._member(entry["member"])
            member.stand_in = entry["kind"] == "stand_in"
            if entry["kind"] in ("left", "freed"):
                self._unseat(member)

    def _member(self, id_: int) -> Member:
        (member,) = (member for member in self.members if member.id == id_)
        return member

    def _seat(self, seat: int, new: Newcomer) -> None:
        self.members.append(
            Member(self._arrivals, seat, new["name"], new["token"], new["bot"], new["randomness"])
        )
        self.members.sort(key=lambda member: member.seat)
        self._arrivals += 1

    def _unseat(self, member: Member) -> None:
        if member.token:
            self.dead_tokens.append(member.token)
        member.token, member.bot = None, "normal"
        if self.game is None:
            self.members.remove(member)

    def _start(self) -> None:
        self.seats = len(self.members)
        for seat, member in enumerate(self.members):
            member.seat = seat
        self.game = new_game(self.deck, self.deal)


@lru_cache(maxsize=16)
def _deck(cards: bytes) -> Deck:
    return Deck(cast(Catalogue, MSGPACK.decode(cards)))
