"""Everything that is true of a game at one moment, secrets included."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from protocol.cards import Colour
from protocol.events import Event
from protocol.views import Abilities, Heard
from server.game.deck import Deck

RULES_VERSION = 2  # for new games. In rules 1, a take does not break the quiet (4.4).
SAFES = 3
MAX_LEVEL = 3
QUIET_ROUNDS = 10
LAST_ROUND = 100


@dataclass(slots=True)
class Safe:
    """Views share every list here except `cards`, so those are replaced and never edited."""

    cards: list[str] = field(default_factory=list)  # the top card is the last
    combination: list[Colour] = field(default_factory=list)
    revealed: list[Colour | None] = field(default_factory=list)
    ruled_out: list[list[Colour]] = field(default_factory=list)
    failed: list[list[Colour | None]] = field(default_factory=list)

    @property
    def level(self) -> int:
        return len(self.combination)

    def lock(self, combination: list[Colour]) -> None:
        """Set a combination of which nobody knows anything."""
        self.combination = combination
        self.revealed = [None for _ in combination]
        self.ruled_out = [[] for _ in combination]
        self.failed = []


@dataclass(slots=True)
class Player:
    """Views share `abilities` and `heard`, so those are replaced and never edited."""

    hand: list[str]  # sorted
    safes: list[Safe] = field(default_factory=lambda: [Safe() for _ in range(SAFES)])
    abilities: Abilities = field(default_factory=lambda: Abilities(red=0, green=0, yellow=0))
    heard: list[Heard] = field(default_factory=list)
    gassed: bool = False

    def score(self, deck: Deck) -> int:
        """4.2. Equipment and Traps have the value 0."""
        one, two, three = self.safes
        return deck.worth(one.cards + two.cards + three.cards)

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
    reason: Literal["full", "quiet", "dawn"] | None = None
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
        players = [
            replace(
                player,
                hand=player.hand.copy(),
                safes=[replace(safe, cards=safe.cards.copy()) for safe in player.safes],
            )
            for player in self.players
        ]
        return replace(
            self,
            pile=self.pile.copy(),
            players=players,
            loot=self.loot.copy(),
            fence=self.fence.copy(),
            theft=self.theft and replace(self.theft, taken=self.theft.taken.copy()),
        )

    def score(self, seat: int) -> int:
        return self.players[seat].score(self.deck)

    def relock(self, owner: int, safe: int, combination: list[Colour]) -> None:
        """Set a combination, and wipe all that anyone had learned of that safe."""
        self.players[owner].safes[safe].lock(combination)
        for player in self.players:
            player.forget(owner, safe)

    def break_quiet(self) -> None:
        """4.4: this turn was not a quiet one."""
        self.quiet_since = self.turns_played + 1
