"""A table as its log describes it. Nothing here knows of sockets, or reads a clock."""

from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from hmac import compare_digest
from typing import Literal, NamedTuple, cast

from protocol.actions import Offer
from protocol.cards import Catalogue
from protocol.client_messages import SLOW_CLOCK, BotLevel
from protocol.codec import MSGPACK
from protocol.events import Event
from protocol.house_rules import DRAFT, HouseRules
from protocol.replay import Move
from protocol.server_messages import Rematch
from protocol.shuffle import commit
from protocol.text import name_key
from protocol.views import Deal
from server.game import rules
from server.game.deck import Deck
from server.game.deck_file import name_of
from server.game.offers import offers
from server.game.state import RULES_VERSION, Game
from server.game.turns import new_game, outcome
from server.game.views import events
from server.tables.entries import Changed, Entry, Made, Moved, Sat, SitterFields, TooNew, Went


def hash_secret(secret: str) -> bytes:
    """What the server keeps of a token or a key."""
    return sha256(secret.encode()).digest()


@dataclass(slots=True, eq=False)
class Sitter:
    """A person, a program or one of the server's bots, with a seat."""

    id: int  # unique at this table for ever, whereas seat numbers are reused
    seat: int
    name: str
    token: bytes | None  # hashed; None for the server's bots, and once the seat is lost
    bot: BotLevel | None
    randomness: str | None
    program: bool
    address: str | None
    player: str | None  # the public id of their key, if they gave one
    seated_at: float
    last_seat: int | None = None  # at a rematch, their seat in the game before
    earlier_wins: int = 0
    chat_since: float = 0  # they are not shown the chat of a private table from before this time
    stand_in: bool = False
    timeouts: int = 0  # how many times in a row their clock has run out, at a slow table
    relinked: int = 0  # how many times the operator has given this seat a new token
    gone: Literal["left", "freed", "relinked"] | None = None
    left_early: bool = False  # they left while the game was under way
    forgotten: bool = False


class Invitation(NamedTuple):
    """A seat at a rematch, and the person from the last game whom it is held for."""

    name: str
    player: str | None  # with None, whoever gives the name may take the seat
    token: bytes | None
    chat_since: float
    declined: bool = False


class Record:
    def __init__(self, code: str, made: Made) -> None:
        if made["rules"] > RULES_VERSION:
            raise TooNew
        self.code = code
        self.head = 1  # the number of the latest entry
        self.changes = 1  # how many entries count towards `decisions.MAX_CHANGES`
        self.rules = made["rules"]
        house_rules = MSGPACK.encode(made.get("house_rules", DRAFT))
        self.deck = _deck(made["cards"], house_rules, made.get("deck"))
        self.seats = made["seats"]
        self.public = made["public"]
        self.clock_seconds = made["clock_seconds"]
        self.slow = (self.clock_seconds or 0) >= SLOW_CLOCK
        self.stand_ins = made.get("stand_ins", True) and not self.slow
        self.tutorial = made.get("tutorial", False)
        self.series = made.get("series")
        self.first = self.series.get("first") if self.series else None
        self.commitment = None if made["seeded"] else commit(made["secret"])
        self.sitters: list[Sitter] = []  # in the order of their seats
        self.former: tuple[Sitter, ...] = ()  # who left or lost a seat, each with their old token
        self.barred: tuple[Sitter, ...] = ()
        self.invitations = _invitations(made)
        self.invited = tuple(self.invitations.values())  # all at first, since the log names them
        # The ids of those who have voted to start or, in a game, to let a bot make the move due.
        self.asked: tuple[int, ...] = ()
        self.ending: tuple[int, ...] = ()  # the ids of those who have voted to end the game
        self.game: Game | None = None
        self.moves: list[Move] = []
        self.deadline: float | None = None  # at a slow table, for the decision now due
        self.warned = False
        self.ended_at = 0.0  # meaningful once the game is over; 0 if the log does not say
        self.rematch: Rematch | None = None
        self._times_forgotten = 0
        self._offers: list[Offer] | None = None
        self._secret = made["secret"]
        self._next_sitter_id = 0
        for seat, fields in made["members"]:
            self._seat(seat, fields, made.get("at", 0), returning=bool(self.series))

    @property
    def phase(self) -> Literal["lobby", "playing", "over"]:
        if self.game is None:
            return "lobby"
        return "over" if self.game.phase == "over" else "playing"

    @property
    def people(self) -> list[Sitter]:
        """The sitters other than the server's bots. A program that connects counts as one."""
        return [sitter for sitter in self.sitters if sitter.token]

    @property
    def contenders(self) -> list[Sitter]:
        """The people who have not resigned."""
        return [sitter for sitter in self.people if not self.has_resigned(sitter)]

    @property
    def held(self) -> dict[int, Invitation]:
        """The seats that a rematch still reserves: those neither taken nor declined."""
        taken = {sitter.seat for sitter in self.sitters}
        waiting = self.invitations.items()
        return {seat: each for seat, each in waiting if not each.declined and seat not in taken}

    @property
    def host(self) -> Sitter | None:
        """The person seated longest; at a rematch, the last game's host, unless they decline."""
        if self.series:
            seats = [seat for seat, name in self.series["held"] if name == self.series["host"]]
            if hosts := [sitter for sitter in self.people if sitter.last_seat in seats]:
                return hosts[0]
            if self.held.keys() & seats:
                return None
        return min(self.people, key=lambda sitter: sitter.id, default=None)

    @property
    def mover(self) -> Sitter | None:
        """Who must decide now."""
        seat = self.game.to_act if self.game else None
        return None if seat is None else self.sitters[seat]

    @property
    def offers(self) -> list[Offer]:
        """The mover's offers, cached for the step: they are sent, and then check the answer."""
        if self._offers is None:
            self._offers = offers(self.game) if self.game else []
        return self._offers

    @property
    def deal(self) -> Deal:
        """Secret until the game is over."""
        shares = [sitter.randomness for sitter in self.sitters]
        deal: Deal = {"commitment": self.commitment, "secret": self._secret, "randomness": shares}
        if self.first is not None:
            deal["first"] = self.first
        return deal

    @property
    def game_number(self) -> int:
        return self.series["game"] if self.series else 1

    @property
    def forgotten_name(self) -> str:
        """What the next person to be forgotten is renamed to. Names at a table must differ."""
        return "?" * (self._times_forgotten + 1)

    def has_resigned(self, sitter: Sitter) -> bool:
        return self.game is not None and self.game.players[sitter.seat].resigned

    def is_played_by_bot(self, sitter: Sitter) -> bool:
        return bool(sitter.bot) or sitter.stand_in or self.has_resigned(sitter)

    def wins(self, sitter: Sitter) -> int:
        result = self.game and outcome(self.game)
        won = result and sitter.seat in result["winners"] and not sitter.left_early
        return sitter.earlier_wins + bool(won)

    def sitter_with_token(self, token: bytes) -> Sitter | None:
        return next((s for s in self.people if compare_digest(s.token or b"", token)), None)

    def sitter_of(self, players: Collection[str]) -> Sitter | None:
        return next((sitter for sitter in self.people if sitter.player in players), None)

    def held_for(self, players: Collection[str], name: str = "", token: bytes = b"") -> int | None:
        """The empty seat that a rematch has for this person, if any.

        Their key or last game's token finds it, even after they declined it. A name finds only
        a seat that is held for someone with no key.
        """
        taken = {sitter.seat for sitter in self.sitters}
        for seat, each in self.invitations.items():
            if seat not in taken and (each.player in players or each.token == token):
                return seat
        for seat, each in self.held.items():
            if not each.player and name_key(each.name) == name_key(name):
                return seat
        return None

    def free_seat(self) -> int | None:
        taken = {sitter.seat for sitter in self.sitters} | self.held.keys()
        return min(set(range(self.seats)) - taken, default=None)

    def positions(self) -> Iterator[Game]:
        """The game after the deal and after each move. The same object is yielded each time."""
        game = new_game(self.deck, self.deal, self.rules)
        yield game
        for move in self.moves:
            rules.replay_move(game, move)
            yield game

    def history(self, seat: int | None, after: int) -> list[Event]:
        """The events of the steps above `after`, as a seat may know them."""
        if self.game is None or after >= self.game.step:
            return []
        if after == self.game.step - 1:
            return events(self.game.news, seat)
        later = (game for game in self.positions() if game.step > after)
        return [event for game in later for event in events(game.news, seat)]

    def preview(self, entry: Entry) -> "Record":
        """A copy with the entry applied."""
        ahead = copy(self)
        ahead.sitters = [replace(sitter) for sitter in self.sitters]
        ahead.invitations, ahead.moves = self.invitations.copy(), self.moves.copy()
        ahead.game = self.game and self.game.copy()
        ahead.apply(entry)
        return ahead

    def apply(self, entry: Entry) -> None:
        self.head += 1
        if self.phase != "over":
            self.ended_at = entry.get("at", 0)
        if entry["kind"] == "moved":
            self._move(entry)
            return
        self.changes += entry["kind"] not in ("asked", "warned", "extended")
        at = entry.get("at", 0)
        if entry["kind"] == "joined":
            self._join(entry, at)
        elif entry["kind"] == "started":
            self._start(at)
        elif entry["kind"] == "contributed":
            self._sitter(entry["member"]).randomness = entry["randomness"]
        elif entry["kind"] == "left" or entry["kind"] == "freed":
            self._unseat(self._sitter(entry["member"]), entry)
        elif entry["kind"] == "relinked":
            self._relink(self._sitter(entry["member"]), entry["token"])
        elif entry["kind"] == "declined":
            self._decline(entry["seat"])
        elif entry["kind"] == "forgotten":
            self._forget(entry["players"])
        elif entry["kind"] == "warned":
            self.warned = True
        elif entry["kind"] == "extended":
            self.deadline = entry["until"]
        elif entry["kind"] == "rematched":
            self.rematch = {"type": "rematch", "table": entry["table"], "seat": entry["seat"]}
        else:
            change = cast(Changed, entry)
            self._change(self._sitter(change["member"]), change)
        self._end_if_agreed()

    def _sitter(self, id_: int) -> Sitter:
        (sitter,) = (sitter for sitter in self.sitters if sitter.id == id_)
        return sitter

    def _join(self, entry: Sat, at: float) -> None:
        seat = entry.get("seat", self.held_for((), entry["name"]))
        seat = self.free_seat() if seat is None else seat
        assert seat is not None
        if returning := entry.get("returning", seat in self.held and not entry["bot"]):
            self.invitations[seat] = self.invitations[seat]._replace(declined=False)
        self._seat(seat, entry, at, returning)
        # A full table starts at once, except a rematch that is not slow: its timer starts that
        # one when everyone is also connected. An entry from an older release has no `at`.
        if len(self.sitters) == self.seats and (not self.series or (self.slow and at)):
            self._start(at)

    def _seat(self, seat: int, new: SitterFields, at: float, returning: bool) -> None:
        who = new["name"], new["token"], new["bot"], new["randomness"], new.get("program", False)
        sitter = Sitter(self._next_sitter_id, seat, *who, new.get("address"), new.get("player"), at)
        if self.series and returning:
            last = self.invitations.get(seat) or Invitation(sitter.name, None, None, 0)
            sitter.last_seat, sitter.chat_since = seat, last.chat_since
            sitter.earlier_wins = self.series["wins"].get(name_key(last.name), 0)
        elif self.series:
            sitter.chat_since = at
        self.sitters.append(sitter)
        self.sitters.sort(key=lambda sitter: sitter.seat)
        self._next_sitter_id += 1

    def _unseat(self, sitter: Sitter, entry: Went) -> None:
        sitter.gone = entry["kind"]
        if sitter.token:
            self.former += (replace(sitter),)
        if entry.get("barred"):
            self.barred += (replace(sitter),)
        sitter.token, sitter.left_early = None, self.phase == "playing"
        if self.game:  # a bot has the seat for good
            sitter.bot, sitter.program, sitter.stand_in = "normal", False, False
            return
        self.sitters.remove(sitter)
        # Leaving a rematch declines it, but only for someone with a key. Anyone could have taken a
        # keyless person's seat by giving their name, so that seat stays reserved for them.
        if sitter.last_seat in self.invitations and self.invitations[sitter.seat].player:
            self._decline(sitter.seat)

    def _relink(self, old: Sitter, token: bytes) -> None:
        """Replace the Sitter, so that a client that still has the old one is sent away."""
        self.sitters[self.sitters.index(old)] = replace(
            old, token=token, player=None, relinked=old.relinked + 1
        )
        old.gone = "relinked"
        self.former += (old,)

    def _decline(self, seat: int) -> None:
        self.invitations[seat] = self.invitations[seat]._replace(declined=True)

    def _forget(self, players: list[str]) -> None:
        name = self.forgotten_name
        self._times_forgotten += 1
        for sitter in [sitter for sitter in self.sitters if sitter.player in players]:
            if sitter.token:
                self._unseat(sitter, {"kind": "left", "member": sitter.id})
            sitter.name, sitter.player, sitter.address, sitter.forgotten = name, None, None, True
        # Otherwise the summary would go on listing this table among the player's games.
        self.former = tuple(
            replace(each, player=None) if each.player in players else each for each in self.former
        )
        self.invited = tuple(each for each in self.invited if each.player not in players)
        for seat, invitation in self.invitations.items():
            if invitation.player in players:
                self.invitations[seat] = Invitation(name, None, None, 0, declined=True)

    def _change(self, sitter: Sitter, entry: Changed) -> None:
        match entry["kind"]:
            case "stand_in" | "back":
                sitter.stand_in = entry["kind"] == "stand_in"
                sitter.player = entry.get("player", sitter.player)
            case "asked":
                self.asked += (sitter.id,)
            case "agreed":
                self.ending += (sitter.id,)
            case "disagreed":
                self.ending = tuple(id_ for id_ in self.ending if id_ != sitter.id)
            case "resigned":
                self._step({"seat": sitter.seat, "action": {"kind": "resign"}, "timed_out": False})

    def _end_if_agreed(self) -> None:
        """Programs' votes are needed only when every contender is a program."""
        if self.phase != "playing" or not self.ending:
            return
        voters = [sitter for sitter in self.contenders if not sitter.program] or self.contenders
        if voters and all(sitter.id in self.ending for sitter in voters):
            self._step({"seat": voters[0].seat, "action": {"kind": "end_game"}, "timed_out": False})

    def _start(self, at: float) -> None:
        if self.first is not None:  # renumber it as below; if it is empty, the next seat is first
            before = sum(sitter.seat < self.first for sitter in self.sitters)
            self.first = before % len(self.sitters)
        self.seats, self.asked, self.invitations = len(self.sitters), (), {}
        for seat, sitter in enumerate(self.sitters):
            sitter.seat = seat
        self.game, self._offers = new_game(self.deck, self.deal, self.rules), None
        self._start_clock(at)

    def _move(self, entry: Moved) -> None:
        self._step(entry)
        if "at" in entry:
            sitter = self.sitters[entry["seat"]]
            sitter.timeouts = sitter.timeouts + 1 if entry["timed_out"] else 0
            self._start_clock(entry["at"])

    def _step(self, move: Move) -> None:
        assert self.game
        rules.replay_move(self.game, move)
        self.moves.append(move)
        self.asked, self._offers = (), None

    def _start_clock(self, at: float) -> None:
        if self.slow and self.clock_seconds and at:
            self.deadline, self.warned = at + self.clock_seconds, False


def _invitations(made: Made) -> dict[int, Invitation]:
    if not (series := made.get("series")):
        return {}
    players = series.get("players", [None] * made["seats"])
    tokens = series.get("tokens", [None] * made["seats"])
    chat_since = series.get("chat_since", [0.0] * made["seats"])
    return {
        seat: Invitation(name, players[seat], tokens[seat], chat_since[seat])
        for seat, name in series["held"]
    }


@lru_cache(maxsize=16)
def _deck(cards: bytes, house_rules: bytes, name: str | None) -> Deck:
    """Tables with the same deck share one object."""
    parts = cast(Catalogue, MSGPACK.decode(cards)), cast(HouseRules, MSGPACK.decode(house_rules))
    return Deck(*parts, name or name_of(*parts))
