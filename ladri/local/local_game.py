"""A game with no socket, for programs that search, learn or test."""

import json
import random
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar, cast

from pydantic import TypeAdapter

from client_cli.replay_file import read_replay
from client_cli.stored import Unreadable
from client_cli.words import Words
from ladri.local.recorded_game import RecordedGame, seeded_deal
from ladri.local.strategy import BuiltInLevel, built_in_bot
from protocol.actions import Action, Offer
from protocol.cards import Catalogue
from protocol.codec import MSGPACK
from protocol.replay import Replay
from protocol.server_messages import State
from protocol.views import Outcome
from server.bots.sight import Sight
from server.game.catalogue import catalogue
from server.game.deck import Deck
from server.game.deck_file import DeckError, built_in_deck, check_cards, parse_deck
from server.game.legality import canonical
from server.game.offers import offers
from server.game.replay import Discrepancy, play_back
from server.game.state import RULES_VERSION
from server.game.turns import outcome
from server.game.views import view

DeckSource = str | PathLike[str] | Catalogue
Data = TypeVar("Data")


class LocalGame:
    """Played by the server's own rules. All that it returns is a copy, which you may edit."""

    def __init__(self, seats: int = 2, seed: int | None = None, deck: DeckSource = "standard"):
        """`deck` is `standard`, `classic`, the path of a deck file, or a catalogue."""
        if seats not in (2, 3, 4):
            raise ValueError(f"a game has 2 to 4 seats, not {seats!r}")
        deal = seeded_deal(random.getrandbits(256) if seed is None else seed, seats)
        self._recorded = RecordedGame.dealt(load_deck(deck), deal)

    @classmethod
    def from_replay(cls, replay: Replay | str | PathLike[str], step: int | None = None) -> Self:
        """The game at that step, or at its end. Raises ValueError unless the replay is sound."""
        if not isinstance(replay, dict):
            try:
                replay = read_replay(Path(replay))
            except Unreadable as problem:
                why = Words("en")(f"file.{problem.cause}", **problem.values)
                raise ValueError(why.plain) from None
        replay = TypeAdapter(Replay).validate_python(replay)
        deck, moves = load_deck(replay["cards"]), replay["moves"]
        if not 1 <= replay["rules"] <= RULES_VERSION:
            raise ValueError(f"this ladri does not know the replay's rules, {replay['rules']}")
        if not 2 <= len(replay["deal"]["randomness"]) <= 4:
            raise ValueError("the replay's deal is not for 2 to 4 seats")
        if step is not None and not 0 <= step <= len(moves):
            raise ValueError(f"the replay has the steps 0 to {len(moves)}, not {step}")
        try:
            for _ in play_back(replay):
                pass
        except Discrepancy as problem:
            place = f" at move {problem.move}" if problem.move else ""
            raise ValueError(f"the replay is wrong{place}: {problem}") from None
        recorded = RecordedGame.dealt(deck, replay["deal"], replay["rules"])
        for move in moves[:step]:
            recorded.record({**move, "action": canonical(move["action"])})
        return cls._around(recorded)

    @classmethod
    def _around(cls, recorded: RecordedGame) -> Self:
        self = cls.__new__(cls)
        self._recorded = recorded
        return self

    @property
    def cards(self) -> Catalogue:
        """The deck, as `joined` gives it."""
        return copied(catalogue(self._recorded.game.deck))

    @property
    def seats(self) -> int:
        return len(self._recorded.game.players)

    @property
    def step(self) -> int:
        """How many actions have been made."""
        return self._recorded.game.step

    @property
    def to_act(self) -> int | None:
        """The seat that must decide; None once the game is over."""
        return self._recorded.game.to_act

    @property
    def offers(self) -> list[Offer]:
        """What that seat may do."""
        return copied(offers(self._recorded.game))

    @property
    def scores(self) -> list[int]:
        """What each seat's safes are worth now."""
        return [self._recorded.game.score(seat) for seat in range(self.seats)]

    @property
    def result(self) -> Outcome | None:
        """The scores, the winners and the ending, once the game is over."""
        return outcome(self._recorded.game)

    def state(self, seat: int | None, after: int | None = None) -> State:
        """The message that a seat would get now, or with None a spectator.

        It has the events of the latest step, or all that came later than the step `after`.
        """
        if seat is not None:
            self._check_seat(seat)
        return copied(self._recorded.state(seat, self.step - 1 if after is None else after))

    def decision(self) -> State:
        """What a strategy gets: the state of the seat to act, with the events since it last did."""
        return copied(self._recorded.decision(self._mover()))

    def act(self, action: Action, *, seat: int | None = None, step: int | None = None) -> None:
        """Make a move, by default as the seat to act. Raises Refused just as a server would."""
        if seat is None:
            seat = self.to_act or 0
        self._check_seat(seat)
        self._recorded.act(seat, self.step if step is None else step, action)

    def suggest(self, level: BuiltInLevel = "normal", rng: random.Random | None = None) -> Action:
        """The move that a built-in bot would make, from what the seat to act may know."""
        game, seat = self._recorded.game, self._mover()
        history = self._recorded.events(seat, after=-1)
        sight = Sight(catalogue(game.deck), seat, view(game, seat), offers(game), history)
        return copied(built_in_bot(level)(sight, rng or random.Random(random.getrandbits(64))))

    def copy(self) -> Self:
        """A game that can be played on without changing this one."""
        return self._around(self._recorded.copy())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def replay(self) -> Replay:
        """The record of a finished game. Written out as JSON, it is a replay file."""
        if self._recorded.sampled:
            raise ValueError("a sampled game has no replay: its deal and its past are not known")
        return copied(self._recorded.replay(f"Seat {seat}" for seat in range(self.seats)))

    def _mover(self) -> int:
        if (seat := self.to_act) is None:
            raise ValueError("the game is over")
        return seat

    def _check_seat(self, seat: int) -> None:
        if seat not in range(self.seats):
            raise ValueError(f"the seats are 0 to {self.seats - 1}, not {seat!r}")


def load_deck(source: DeckSource) -> Deck:
    """Raises ValueError if it is not a playable deck, and OSError if its file cannot be read."""
    try:
        if isinstance(source, dict):
            return _deck_of(json.dumps(source))
        if source in ("standard", "classic"):
            return built_in_deck(str(source))
        return _deck_of(json.dumps(parse_deck(Path(source).read_bytes()).cards))
    except DeckError as problem:
        raise ValueError(f"the deck cannot be played: {problem}") from None


@lru_cache(maxsize=16)
def _deck_of(cards: str) -> Deck:
    """One object for equal decks, since the rules' caches have it as their key."""
    check_cards(parsed := json.loads(cards))
    return Deck(parsed)


def copied(data: Data) -> Data:
    """By way of the wire's encoding, which is also far quicker than `deepcopy`."""
    return cast(Data, MSGPACK.decode(MSGPACK.encode(data)))
