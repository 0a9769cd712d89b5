"""A table as its log describes it. Nothing here knows of sockets or time."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from hmac import compare_digest
from typing import Literal, cast

from protocol.actions import Offer
from protocol.cards import Catalogue
from protocol.client_messages import BotLevel
from protocol.codec import MSGPACK
from protocol.events import Event
from protocol.server_messages import Rematch
from protocol.shuffle import commit
from protocol.text import name_key
from protocol.views import Deal
from server.game import rules
from server.game.deck import Deck
from server.game.offers import offers
from server.game.state import RULES_VERSION, Game
from server.game.turns import new_game, outcome
from server.game.views import events
from server.tables.entries import Changed, Entry, Made, Moved, Newcomer, TooNew


def hash_token(token: str) -> bytes:
    return sha256(token.encode()).digest()


@dataclass(slots=True, eq=False)
class Member:
    """A person, a program or one of the server's bots, with a seat."""

    id: int  # never reused at this table, while a seat may be
    seat: int
    name: str
    token: bytes | None  # hashed; None for the server's bots, and once the seat is lost
    bot: BotLevel | None
    randomness: str | None
    program: bool
    address: str | None
    stand_in: bool = False
    gone: Literal["left", "freed"] | None = None


class Record:
    """Its tuples are replaced and never edited, so that a preview can share them."""

    def __init__(self, code: str, made: Made) -> None:
        if made["rules"] > RULES_VERSION:
            raise TooNew
        self.code = code
        self.head = 1
        self.changes = 1  # the entries that are neither moves nor votes
        self.rules = made["rules"]
        self.deck = _deck(made["cards"])
        self.seats = made["seats"]
        self.public = made["public"]
        self.clock_seconds = made["clock_seconds"]
        self.stand_ins = made.get("stand_ins", True)
        self.series = made.get("series")
        self.commitment = None if made["seeded"] else commit(made["secret"])
        self.members: list[Member] = []  # in the order of their seats
        self.former: tuple[Member, ...] = ()  # as they were before they lost their seats
        self.barred: tuple[Member, ...] = ()
        self.asked: tuple[int, ...] = ()  # by id: to start, or for a bot to make this decision
        self.game: Game | None = None
        self.moves: list[Moved] = []
        self.rematch: Rematch | None = None
        self._declined: tuple[int, ...] = ()
        self._offers: list[Offer] | None = None
        self._secret = made["secret"]
        self._arrivals = 0
        for seat, newcomer in made["members"]:
            self._seat(seat, newcomer)

    @property
    def phase(self) -> Literal["lobby", "playing", "over"]:
        if self.game is None:
            return "lobby"
        return "over" if self.game.phase == "over" else "playing"

    @property
    def people(self) -> list[Member]:
        """Those who have a client of their own, which may be a program."""
        return [member for member in self.members if member.token]

    @property
    def held(self) -> dict[int, str]:
        """By seat, whom a rematch's lobby waits for."""
        if self.game or not self.series:
            return {}
        taken = {*self._declined, *(member.seat for member in self.members)}
        return {seat: name for seat, name in self.series["held"] if seat not in taken}

    @property
    def host(self) -> Member | None:
        """The person seated longest; at a rematch, the last game's host."""
        if self.series:
            name = self.series["host"]
            if (host := self.named(name)) and host.token:
                return host
            if name in self.held.values():
                return None
        return min(self.people, key=lambda member: member.id, default=None)

    @property
    def mover(self) -> Member | None:
        """Who must decide now."""
        seat = self.game.to_act if self.game else None
        return None if seat is None else self.members[seat]

    @property
    def offers(self) -> list[Offer]:
        """The mover's. They are made once a step, to be sent, and then to check the answer."""
        if self._offers is None:
            self._offers = offers(self.game) if self.game else []
        return self._offers

    @property
    def deal(self) -> Deal:
        """Secret until the game is over."""
        shares = [member.randomness for member in self.members]
        return {"commitment": self.commitment, "secret": self._secret, "randomness": shares}

    @property
    def game_number(self) -> int:
        return self.series["game"] if self.series else 1

    def wins(self, member: Member) -> int:
        result = self.game and outcome(self.game)
        earlier = self.series["wins"].get(name_key(member.name), 0) if self.series else 0
        return earlier + bool(result and member.seat in result["winners"])

    def holder(self, token: bytes) -> Member | None:
        return next((m for m in self.members if compare_digest(m.token or b"", token)), None)

    def named(self, name: str) -> Member | None:
        return next((m for m in self.members if name_key(m.name) == name_key(name)), None)

    def seat_for(self, name: str) -> int | None:
        """The seat that is held for this name, or else the lowest free one."""
        held = self.held
        own = [seat for seat in held if name_key(held[seat]) == name_key(name)]
        taken = {member.seat for member in self.members} | held.keys()
        return min(own or set(range(self.seats)) - taken, default=None)

    def positions(self) -> Iterator[Game]:
        """The game after the deal and after each move: one object, which changes."""
        game = new_game(self.deck, self.deal, self.rules)
        yield game
        for move in self.moves:
            rules.replay_move(game, move)
            yield game

    def history(self, seat: int | None, after: int) -> list[Event]:
        """The events of the steps above `after`, as a seat may know them."""
        if self.game is None or after >= self.game.step:
            return []
        games = [self.game] if after == self.game.step - 1 else self.positions()
        return [event for game in games if game.step > after for event in events(game.news, seat)]

    def preview(self, entry: Entry) -> "Record":
        """A copy with the entry applied, which must not be a move."""
        ahead = copy(self)
        ahead.members = [replace(member) for member in self.members]
        ahead.apply(entry)
        return ahead

    def apply(self, entry: Entry) -> None:
        self.head += 1
        self._offers = None
        if entry["kind"] == "moved":
            assert self.game
            rules.replay_move(self.game, entry)
            self.moves.append(entry)
            self.asked = ()
            return
        self.changes += entry["kind"] != "asked"
        if entry["kind"] == "joined":
            seat = self.seat_for(entry["name"])
            assert seat is not None
            self._seat(seat, entry)
            if len(self.members) == self.seats and not self.series:
                self._start()
        elif entry["kind"] == "started":
            self._start()
        elif entry["kind"] == "contributed":
            self._member(entry["member"]).randomness = entry["randomness"]
        elif entry["kind"] == "declined":
            self._declined += (entry["seat"],)
        elif entry["kind"] == "rematched":
            self.rematch = {"type": "rematch", "table": entry["table"], "seat": entry["seat"]}
        else:
            assert entry["kind"] != "made"
            self._change(self._member(entry["member"]), entry)

    def _member(self, id_: int) -> Member:
        (member,) = (member for member in self.members if member.id == id_)
        return member

    def _seat(self, seat: int, new: Newcomer) -> None:
        who = new["name"], new["token"], new["bot"], new["randomness"]
        member = Member(self._arrivals, seat, *who, new.get("program", False), new.get("address"))
        self.members.append(member)
        self.members.sort(key=lambda member: member.seat)
        self._arrivals += 1

    def _change(self, member: Member, entry: Changed) -> None:
        if entry["kind"] == "asked":
            self.asked += (member.id,)
        elif entry["kind"] == "stand_in" or entry["kind"] == "back":
            member.stand_in = entry["kind"] == "stand_in"
        else:
            if member.token:
                self.former += (replace(member),)
            if entry.get("barred"):
                self.barred += (replace(member),)
            member.gone, member.token = entry["kind"], None
            if self.game:  # a bot has the seat for good
                member.bot, member.program, member.stand_in = "normal", False, False
            else:
                self.members.remove(member)

    def _start(self) -> None:
        self.seats, self.asked = len(self.members), ()
        for seat, member in enumerate(self.members):
            member.seat = seat
        self.game = new_game(self.deck, self.deal, self.rules)


@lru_cache(maxsize=16)
def _deck(cards: bytes) -> Deck:
    return Deck(cast(Catalogue, MSGPACK.decode(cards)))
