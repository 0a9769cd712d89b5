"""Everything that is true of a game at one moment, secrets included."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from protocol.cards import Colour
from protocol.events import Event
from protocol.views import Abilities, Heard
from server.game.deck import Deck

# For new games. In version 1 a take does not break the quiet (rule 4.4). Version 3 has house rules.
RULES_VERSION = 3
SAFES = 3
MAX_LEVEL = 3
PLACES = SAFES * MAX_LEVEL
QUIET_ROUNDS = 10
LAST_ROUND = 100

Reason = Literal["full", "quiet", "dawn", "resigned", "agreed"]


@dataclass(slots=True)
class Safe:
    cards: list[str] = field(default_factory=list)  # the top card is the last
    combination: list[Colour] = field(default_factory=list)
    revealed: list[Colour | None] = field(default_factory=list)
    ruled_out: list[tuple[Colour, ...]] = field(default_factory=list)
    failed: list[tuple[Colour | None, ...]] = field(default_factory=list)
    hints: list[int] = field(default_factory=list)  # one for each failed guess, or none at all

    @property
    def level(self) -> int:
        return len(self.combination)

    def copy(self) -> "Safe":
        return Safe(
            self.cards.copy(),
            self.combination.copy(),
            self.revealed.copy(),
            self.ruled_out.copy(),
            self.failed.copy(),
            self.hints.copy(),
        )

    def lock(self, combination: Sequence[Colour]) -> None:
        """Set a combination of which nobody knows anything."""
        self.combination = list(combination)
        self.revealed = [None for _ in combination]
        self.ruled_out = [() for _ in combination]
        self.failed, self.hints = [], []


@dataclass(slots=True)
class Player:
    hand: list[str]  # sorted
    safes: list[Safe] = field(default_factory=lambda: [Safe() for _ in range(SAFES)])
    abilities: Abilities = field(default_factory=lambda: Abilities(red=0, green=0, yellow=0))
    heard: list[Heard] = field(default_factory=list)
    gassed: bool = False
    resigned: bool = False

    def copy(self) -> "Player":
        return Player(
            self.hand.copy(),
            [safe.copy() for safe in self.safes],
            self.abilities.copy(),
            self.heard.copy(),
            self.gassed,
            self.resigned,
        )

    def stashed(self) -> list[str]:
        return [card for safe in self.safes for card in safe.cards]

    def score(self, deck: Deck) -> int:
        """Rule 4.2. Equipment and Traps have the value 0."""
        return deck.worth(self.stashed())

    def forget(self, owner: int, safe: int) -> None:
        self.heard = [one for one in self.heard if (one["owner"], one["safe"]) != (owner, safe)]


@dataclass(slots=True)
class TheftState:
    owner: int
    safe: int
    guess: Sequence[Colour | None] | None = None  # None if the safe is opened without cubes
    equipment: str | None = None
    taken: list[str] = field(default_factory=list)  # in the order drawn
    cut_short: bool = False  # no further card may be drawn


class Secret(NamedTuple):
    """An event for one seat, made together with what everyone else gets in its place."""

    seat: int
    private: Event
    public: Event | None


News = list[Event | Secret]


@dataclass(slots=True)
class Game:
    deck: Deck
    pile: deque[str]  # the face-down deck, from the top
    players: list[Player]
    turn: int
    loot: list[str] = field(default_factory=list)
    fence: list[str] = field(default_factory=list)  # sorted
    phase: Literal["turn", "theft", "rekey", "over"] = "turn"
    theft: TheftState | None = None
    step: int = 0
    turns_played: int = 0
    quiet_since: int = 0  # `turns_played` as it stood after the last turn that was not quiet
    last_turns: int | None = None
    reason: Reason | None = None
    news: News = field(default_factory=list)  # what the latest step brought
    rules: int = RULES_VERSION

    @property
    def to_act(self) -> int | None:
        if self.phase == "turn" or self.phase == "theft":
            return self.turn
        return self.theft.owner if self.theft else None

    @property
    def round(self) -> int:
        return (self.turns_played - (self.phase == "over")) // len(self.players) + 1

    def copy(self) -> "Game":
        """A game that can be played on without changing this one."""
        # This is spelled out because the server copies a game at every move, and `replace` is slow.
        return Game(
            self.deck,
            self.pile.copy(),
            [player.copy() for player in self.players],
            self.turn,
            self.loot.copy(),
            self.fence.copy(),
            self.phase,
            self.theft and replace(self.theft, taken=self.theft.taken.copy()),
            self.step,
            self.turns_played,
            self.quiet_since,
            self.last_turns,
            self.reason,
            self.news,
            self.rules,
        )

    def next_step(self) -> None:
        self.step += 1
        self.news = []

    def score(self, seat: int) -> int:
        return self.players[seat].score(self.deck)

    def relock(self, owner: int, safe: int, combination: list[Colour]) -> None:
        """Set a combination, and wipe all that anyone had learned of that safe."""
        self.players[owner].safes[safe].lock(combination)
        for player in self.players:
            player.forget(owner, safe)

    def break_quiet(self) -> None:
        """Rule 4.4: this turn was not a quiet one."""
        self.quiet_since = self.turns_played + 1
