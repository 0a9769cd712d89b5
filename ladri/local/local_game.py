"""A game with no socket, for programs that search, learn or test."""

import json
import random
from collections.abc import Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar, cast

from pydantic import TypeAdapter

from client_cli.replay_file import read_replay
from client_cli.stored import Unreadable
from ladri.local.plain_data import plain
from ladri.local.recorded_game import RecordedGame, seeded_deal
from ladri.local.strategy import BuiltInLevel, built_in_bot
from protocol.actions import Action, Offer
from protocol.cards import Catalogue
from protocol.codec import MSGPACK
from protocol.house_rules import HouseRules
from protocol.replay import Replay
from protocol.server_messages import State
from protocol.views import Outcome
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.deck_file import BUILT_IN, DeckError, built_in, parse_deck, with_rules
from server.game.deck_limits import check_deck
from server.game.legality import canonical
from server.game.offers import offers
from server.game.replay import Discrepancy, play_back
from server.game.state import RULES_VERSION
from server.game.turns import outcome
from server.game.views import view
from server.words import catalogue

DeckSource = str | PathLike[str] | Catalogue
RuleChanges = Mapping[str, object]
Data = TypeVar("Data")


class LocalGame:
    """Played by the server's own rules. All that it returns is a copy, which you may edit."""

    def __init__(
        self,
        seats: int = 2,
        seed: int | None = None,
        deck: DeckSource = "standard",
        house_rules: RuleChanges | None = None,
    ) -> None:
        """`deck` is a built-in deck's name, a deck file's path, or a catalogue.

        Each key of `house_rules` replaces the deck's own value for it.
        """
        deal = seeded_deal(random.getrandbits(256) if seed is None else seed, seats)
        self._recorded = RecordedGame.dealt(load_deck(deck, house_rules), deal)

    @classmethod
    def from_replay(cls, replay: Replay | str | PathLike[str], step: int | None = None) -> Self:
        """The game at that step, or at its end. Raises ValueError unless the replay is sound."""
        if not isinstance(replay, dict):
            try:
                replay = read_replay(Path(replay))
            except Unreadable as problem:
                raise ValueError(str(problem)) from None
        replay = TypeAdapter(Replay).validate_python(replay)
        deck, moves = load_deck(replay["cards"], replay.get("house_rules")), replay["moves"]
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
    def house_rules(self) -> HouseRules:
        return copied(self._recorded.game.deck.house_rules)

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
        reader = None if seat is None else self._seat(seat)
        return copied(self._recorded.state(reader, self.step - 1 if after is None else after))

    def decision(self, seat: int | None = None) -> State:
        """What a strategy gets: a seat's state, with the events since it last decided.

        By default the seat is the one to act.
        """
        return copied(self._recorded.decision(self._mover() if seat is None else self._seat(seat)))

    def act(self, action: Action, *, seat: int | None = None, step: int | None = None) -> None:
        """Make a move, by default as the seat to act. Raises Refused just as a server would."""
        mover = (self.to_act or 0) if seat is None else self._seat(seat)
        self._recorded.act(mover, self.step if step is None else plain(step), action)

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

    def _seat(self, seat: int) -> int:
        if seat not in range(self.seats):
            raise ValueError(f"the seats are 0 to {self.seats - 1}, not {seat!r}")
        return int(seat)


def load_deck(source: DeckSource, house_rules: RuleChanges | None = None) -> Deck:
    """Raises ValueError if it is not a playable deck, and OSError if its file cannot be read."""
    try:
        if isinstance(source, dict):
            return _deck_of(json.dumps([source, plain(house_rules or {})]))
        deck = (
            built_in(str(source)) if source in BUILT_IN else parse_deck(Path(source).read_bytes())
        )
        return load_deck(deck.cards, {**deck.house_rules, **(house_rules or {})})
    except DeckError as problem:
        raise ValueError(f"the deck cannot be played: {problem}") from None


@lru_cache(maxsize=16)
def _deck_of(cards_and_rules: str) -> Deck:
    """Equal decks share one object, since the rules cache their work by the deck's identity."""
    cards, house_rules = json.loads(cards_and_rules)
    check_deck(cards)
    return with_rules(Deck(cards), house_rules)


def copied(data: Data) -> Data:
    """A deep copy. Encoding and decoding is far quicker than `deepcopy`."""
    return cast(Data, MSGPACK.decode(MSGPACK.encode(data)))
