"""Real games, as the client is shown them."""

from random import Random

from client_cli.choosing.choice import Choice
from client_cli.drawing.naming import Naming
from client_cli.words import Words
from protocol.actions import make_action
from protocol.shuffle import commit, fixed_secret
from server.game import views
from server.game.deck import Deck
from server.game.legality import canonical
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game, outcome
from server.tables.states import state
from server.words import Narrator, catalogue

NAMES = ["Me", "Anna", "Anna Maria", "Bruno"]


def _card(kind, name, copies, value=0, effect=None):
    return {"kind": kind, "name": name, "value": value, "copies": copies, "effect": effect}


# The standard cards in counts of our own, so that tuning the standard deck moves no test.
CARDS = {
    "coin-1": _card("coin", "Coin 1", 14, 1),
    **{f"coin-{value}": _card("coin", f"Coin {value}", 2, value) for value in (2, 3, 6)},
    **{
        name.lower(): _card("object", name, 4, value)
        for name, value in [
            ("Watch", 3),
            ("Ring", 4),
            ("Necklace", 5),
            ("Painting", 6),
            ("Crown", 8),
        ]
    },
    "stethoscope": _card("equipment", "Stethoscope", 2, effect="stethoscope"),
    "skeleton-key": _card("equipment", "Skeleton key", 2, effect="skeleton-key"),
    "dynamite": _card("equipment", "Dynamite", 2, effect="dynamite"),
    **{trap: _card("trap", trap.title(), 2, effect=trap) for trap in ("alarm", "gas", "dog")},
    "cage": _card("trap", "Cage", 2, effect="cage"),
    **{
        tool: _card("equipment", tool.title(), 1, effect=tool)
        for tool in ("pickpocket", "toolkit", "locksmith")
    },
}
DECK = Deck(CARDS)


def deal(seats, seed=0):
    secret = fixed_secret(seed)
    return {"commitment": commit(secret), "secret": secret, "randomness": [None] * seats}


def position(hand=(), seats=4, **abilities):
    """Seat 0 is to play."""
    game = new_game(DECK, deal(seats))
    game.turn, game.loot = 0, ["crown", "ring", "skeleton-key"]
    game.players[0].hand = sorted(hand)
    game.players[0].abilities.update(abilities)
    return game


def build(game, seat, safe, combination, *cards):
    game.players[seat].safes[safe].lock(combination.split())
    game.players[seat].safes[safe].cards = list(cards)


def naming_of(game, language="en", plain=False, me=0, names=NAMES):
    return Naming(
        Words(language, plain),
        catalogue(game.deck, language),
        game.deck.house_rules,
        dict(enumerate(names[: len(game.players)])),
        me,
    )


def seen(game, seat=0, language="en", names=NAMES):
    """The state that this seat is sent."""
    plain = state(game, seat, views.events(game.news, seat), deal(len(game.players)))
    return Narrator(language, game.deck, names[: len(game.players)]).state(plain)


def choice_of(game):
    return Choice.among(seen(game, game.to_act)["offers"])


def random_game(seats, seed, moves=None, rules=2):
    """One game object, after the deal and after each random move."""
    game, rng = new_game(DECK, deal(seats, seed), rules), Random(seed)
    yield game
    while game.to_act is not None:
        kinds = sorted({offer["kind"] for offer in offers(game)})
        kind = rng.choice(kinds)
        offer = rng.choice([offer for offer in offers(game) if offer["kind"] == kind])
        action = make_action(offer, {k: rng.choice(v) for k, v in offer["options"].items()})
        if moves is not None:
            moves.append({"seat": game.to_act, "action": action, "timed_out": False})
        apply(game, canonical(action))
        yield game


def record(seats=2, seed=1, rules=2):
    """A finished game's replay, and all its public events."""
    moves, events = [], []
    for game in random_game(seats, seed, moves, rules):
        events += views.events(game.news, None)
    replay = {"format": "ladri-replay", "version": 1, "rules": rules, "table": "ABCD2345"}
    replay |= {"players": NAMES[1 : seats + 1], "cards": CARDS, "deal": deal(seats, seed)}
    return replay | {"moves": moves, "result": outcome(game)}, events


def text_of(lines):
    return "\n".join(line.plain for line in lines)
