"""What one recipient may know of a game.

`PublicView` has no field that could hold a secret. `You` holds the recipient's own.
"""

from typing import NotRequired

from typing_extensions import TypedDict

from protocol.cards import CardId, Colour, Hex256, Int
from protocol.house_rules import HouseRules


class PublicSafe(TypedDict):
    """A safe as everyone sees it. A successful theft wipes what was learned of it."""

    level: Int
    """0 to 3: the length of its combination, and how many cards it can hold."""
    cards: Int
    """How many cards it holds."""
    revealed: list[Colour | None]
    """For each position, the cube if it has been revealed, else null."""
    ruled_out: list[list[Colour]]
    """For each position, the colours that an examine has shown to be wrong."""
    failed: list[list[Colour | None]]
    """The distinct guesses that failed to open it. Null is a skeleton key's free position. A
    guess made at a lower level is shorter, and still rules out that beginning."""
    hints: list[Int]
    """With the house rule `guess_hint`: for each guess in `failed`, how many of its cubes were in
    their right place. Otherwise empty."""
    heard_by: list[Int]
    """The seats that have put a stethoscope to this combination."""


class Abilities(TypedDict):
    """How many cubes of each colour a player can put on a rival's safe."""

    red: Int
    """Red cubes, 0 to 3."""
    green: Int
    """Green cubes, 0 to 3."""
    yellow: Int
    """Yellow cubes, 0 to 3."""


class PublicPlayer(TypedDict):
    """A player as everyone sees them."""

    hand: Int
    """How many cards they hold."""
    abilities: Abilities
    """Their ability cubes."""
    safes: list[PublicSafe]
    """Their three safes."""
    gassed: bool
    """Whether they will lose their next turn."""
    resigned: bool
    """Whether they have resigned. A bot then plays the seat, which cannot win."""


class Theft(TypedDict):
    """The theft under way. The thief is the seat whose turn it is."""

    owner: Int
    """The seat being robbed."""
    safe: Int
    """Which of their safes."""
    taken: Int
    """Cards taken so far. The safe loses that many levels when the theft ends."""
    equipment: CardId | None
    """The Equipment card in play, which is in no hand and not yet under the deck."""


class Endings(TypedDict):
    """How near each ending is."""

    full: Int | None
    """Once someone's safes hold `cards_to_end` cards, the last turns left, this one included;
    else null. While it is not null, the other two do not apply."""
    quiet: Int
    """Turns left, this one included, unless a level is raised or a card enters or leaves a safe,
    or (from rules 2) a card is taken from the Loot."""
    dawn: Int
    """Rounds left, this one included."""


class OpenSafe(TypedDict):
    """A safe as its owner sees it."""

    cards: list[CardId]
    """Its cards, from the bottom to the top."""
    combination: list[Colour]
    """Its whole combination."""


class OpenPlayer(TypedDict):
    """A player as they see themselves."""

    hand: list[CardId]
    """The cards in hand, sorted by id."""
    safes: list[OpenSafe]
    """The three safes."""
    score: Int
    """The value of the Coins and Objects in those safes."""


class Heard(TypedDict):
    """What your stethoscope showed, until that safe is robbed."""

    owner: Int
    """The seat of the safe's owner."""
    safe: Int
    """Which of their safes."""
    cubes: list[Colour]
    """The combination at that moment. Cubes added since are missing from its end."""


class You(OpenPlayer):
    """What only the recipient knows."""

    heard: list[Heard]
    """What your stethoscopes have shown."""


class Shown(TypedDict):
    """Everything, once the game is over."""

    players: list[OpenPlayer]
    """Hands and safes, by seat."""
    deck: list[CardId]
    """What is left of the deck, from the top."""


class PublicView(TypedDict):
    """What everyone at the table may know."""

    rules: Int
    """The version of the rules that this game is played by."""
    house_rules: HouseRules
    """The rules that a deck may change, as they are in this game."""
    round: Int
    """The round, from 1."""
    turn: Int
    """The seat whose turn it is. During a rekey, still the thief. At the end, the last to play."""
    to_act: Int | None
    """The seat that must decide now; null once the game is over."""
    phase: str
    """What is being decided: `turn`, `theft` (draw or stop), `rekey`, or `over`."""
    theft: Theft | None
    """The theft, in the phases `theft` and `rekey`; else null."""
    deck: Int
    """How many cards the deck holds."""
    loot: list[CardId]
    """The face-up cards that anyone may take."""
    fence: list[CardId]
    """The Coins at the Fence, sorted by id."""
    players: list[PublicPlayer]
    """Every player, by seat, the recipient too."""
    endings: Endings
    """How near each ending is."""
    shown: Shown | None
    """Null until the game is over."""


class View(PublicView):
    """All that the recipient may know, whole."""

    you: You | None
    """The recipient's own secrets; null for a spectator."""


class Outcome(TypedDict):
    """How a game ended."""

    scores: list[Int]
    """The scores, by seat."""
    winners: list[Int]
    """The seats with the highest score, of those that have not resigned."""
    reason: str
    """`full`, `quiet`, `dawn`, `resigned` or `agreed`. Any other value also means that the game
    is over and scored."""


class Deal(TypedDict):
    """What the shuffle was made from."""

    commitment: Hex256 | None
    """What the server committed to; null if the table was dealt by `--seed`."""
    secret: Hex256
    """The server's secret."""
    randomness: list[Hex256 | None]
    """What each seat added, or null."""
    first: NotRequired[Int]
    """The seat that moved first, where the roster named one beforehand in place of the lot."""


class Result(Outcome):
    """How a game ended, and the means to check its deal."""

    deal: Deal
    """The revealed secret and the players' randomness."""
