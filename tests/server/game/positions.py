"""Positions and games for the rules' tests. They use a deck of their own, which tuning spares."""

from collections import deque
from random import Random

from protocol.actions import make_action
from protocol.house_rules import DRAFT
from protocol.shuffle import fixed_secret
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.game.effects import EQUIPMENT, TRAPS
from server.game.legality import canonical, objection
from server.game.offers import offers
from server.game.rules import apply
from server.game.state import Game, Player
from server.game.turns import new_game
from server.game.views import events


def effect_card(effect, kind, copies=2):
    return {"kind": kind, "name": effect, "value": 0, "copies": copies, "effect": effect}


_CARDS = {
    "coin": {"coin-1": (1, 12), "coin-2": (2, 3), "coin-3": (3, 4), "coin-6": (6, 1)},
    "object": {
        "watch": (3, 5),
        "ring": (4, 5),
        "necklace": (5, 5),
        "painting": (6, 4),
        "crown": (8, 3),
    },
    "equipment": {"stethoscope": (0, 2), "skeleton-key": (0, 2), "dynamite": (0, 1)},
    "trap": {"alarm": (0, 2), "gas": (0, 1), "dog": (0, 2)},
}
DECK = Deck(
    {
        id_: {
            "kind": kind,
            "name": id_,
            "value": value,
            "copies": copies,
            "effect": None if value else id_,
        }
        for kind, cards in _CARDS.items()
        for id_, (value, copies) in cards.items()
    }
)
# With a card for each effect that there is, so that a new one meets every test of random games.
EVERY_CARD = Deck(
    {effect: effect_card(effect, "equipment") for effect in EQUIPMENT}
    | {effect: effect_card(effect, "trap") for effect in TRAPS}
    | DECK.cards
)
# The draft's, the quick game's, and some that mix them.
HOUSE_RULES = [
    DRAFT,
    built_in("quick").house_rules,
    DRAFT | {"safe_levels": [0, 1, 2], "abilities": 1, "extra_cards": 2, "guess_hint": True},
]
FULL = ["rrr: ring ring ring"] * 3


def cubes(letters):
    return [{"r": "red", "g": "green", "y": "yellow", "_": None}[letter] for letter in letters]


def player(hand="", safes=(), skills=""):
    """`player("crown coin-1", ["rg: ring dog"], "rrg")`: a safe's top card is its last."""
    made = Player(sorted(hand.split()))
    for safe, text in zip(made.safes, safes, strict=False):
        combination, _, cards = text.partition(":")
        safe.lock(cubes(combination))
        safe.cards = cards.split()
    for colour in cubes(skills):
        made.abilities[colour] += 1
    return made


def position(*players, loot=None, fence="", pile="", **house_rules):
    """It is seat 0's turn. Unless it is given, the Loot is full of watches."""
    players = [*players, *(player() for _ in range(2 - len(players)))]
    loot = ["watch"] * (len(players) + 1) if loot is None else loot.split()
    deck = Deck(EVERY_CARD.cards, DRAFT | house_rules) if house_rules else EVERY_CARD
    return Game(deck, deque(pile.split()), players, 0, loot, sorted(fence.split()))


def allowed(game, kind, **fields):
    return objection(game, canonical({"kind": kind, **fields})) is None


def options(game, kind, field):
    return [v for offer in offers(game) if offer["kind"] == kind for v in offer["options"][field]]


def kinds(game):
    return {offer["kind"] for offer in offers(game)}


def play(game, kind, **fields):
    """Make a legal action. Returns the kinds of its public events."""
    assert allowed(game, kind, **fields)
    apply(game, canonical({"kind": kind, **fields}))
    return [event["kind"] for event in events(game.news, None)]


def idle(game, turns=1):
    """Spend turns on something that does not break the quiet: selling a watch for a Coin."""
    for _ in range(turns):
        game.players[game.turn].hand.append("watch")
        game.fence = sorted([*game.fence, "coin-3"])
        play(game, "sell", card="watch", coins=["coin-3"])


def deal(seed, seats):
    return {"commitment": None, "secret": fixed_secret(seed), "randomness": [None] * seats}


def random_action(rng, offered):
    """Every kind is as likely as the next, so that rare ones get their turn."""
    kind = rng.choice(sorted({offer["kind"] for offer in offered}))
    offer = rng.choice([offer for offer in offered if offer["kind"] == kind])
    return make_action(offer, {name: rng.choice(vs) for name, vs in offer["options"].items()})


def under_some_rules(seed, deck=EVERY_CARD):
    """Seeds 0 to 8 meet each of HOUSE_RULES at each number of seats, if that is `2 + seed % 3`."""
    return Deck(deck.cards, HOUSE_RULES[seed // 3 % len(HOUSE_RULES)])


def random_game(seed, seats, deck=EVERY_CARD):
    """Yields the one game before each step, with the action to come; at the end with None."""
    game, rng = new_game(deck, deal(seed, seats)), Random(seed)
    while game.phase != "over":
        action = random_action(rng, offers(game))
        yield game, action
        apply(game, action)
    yield game, None
