"""A scripted server and a stopped clock, for what a real server will not do on cue."""

import json
import re
from pathlib import Path
from random import Random

from ladri import LocalGame
from protocol.shuffle import commit, fixed_secret
from server.game.deck import Deck
from server.words import Narrator, catalogue, topics
from tests.web.people import Person

STATIC = Path(__file__).parents[2] / "server/web/static"
CODE = "ABCD2345"
PATH = f"/games/ladri/t/{CODE}"
TOKEN = "t" * 32
COMMITMENT = commit(fixed_secret(1))
NAMES = ["Ada", "Bea", "Ciro", "Dino"]
LIMITS = {"stand_in_ms": 60_000, "chat_length": 400}
HELLO = {"type": "hello", "features": ["list_games"], "limits": LIMITS}


def roster(seats=2, phase="playing", changes=(), **fields):
    """`changes` maps a seat to what is special about its player."""
    sitter = {"bot": None, "connected": True, "stand_in": False, "contributed": False}
    sitter |= {"program": False, "left": False, "resigned": False, "relinked": 0, "wins": 0}
    players = [
        {**sitter, "seat": seat, "name": NAMES[seat], "player": f"player-{seat}"}
        | dict(changes).get(seat, {})
        for seat in range(seats)
    ]
    table = {"table": CODE, "seats": seats, "clock_seconds": None, "public": False, "host": 0}
    table |= {"held": [], "asked": [], "declined": [], "ending": [], "first": None, "game": 1}
    table |= {"stand_ins": True, "deck": "standard"}
    return {"type": "roster", **table, "phase": phase, "players": players, **fields}


def bot_game(seats=2, seed=1, deck="standard", level="normal"):
    """Yields the one game at each step, to its end."""
    game, rng = LocalGame(seats, seed, deck), Random(seed)
    yield game
    while game.to_act is not None:
        game.act(game.suggest(level, rng))
        yield game


def game_where(condition, seats=2, **settings):
    """The first position among bots that meets a condition."""
    games = (game for seed in range(1, 200) for game in bot_game(seats, seed, **settings))
    return next(filter(condition, games))


def offering(kind, seat=0):
    return lambda game: game.to_act == seat and any(o["kind"] == kind for o in game.offers)


def serve_source(page):
    """Lets a page import one module as /source/NAME. The server sends them all joined."""
    page.route(
        "**/source/*", lambda route: route.fulfill(path=STATIC / Path(route.request.url).name)
    )


class Script(Person):
    """Plays the server's part for one page, and the person at it. No socket is opened."""

    def __init__(self, context, site, path=PATH):
        super().__init__(context.new_page())
        self.sockets, self._heard = [], []
        self.page.clock.install(time=0)
        self.page.clock.pause_at(60)
        self.page.route_web_socket(re.compile(""), self._accept)
        self.page.goto(site + path)
        self.language = "it" if self.page.evaluate("navigator.language")[:2] == "it" else "en"

    def _accept(self, socket):
        self.sockets.append(socket)
        socket.on_message(lambda frame: self._heard.append(json.loads(frame)))
        socket.send(json.dumps(HELLO))

    def hesitate(self, ms):
        self.page.clock.run_for(ms)

    def send(self, *messages):
        for message in messages:
            self.sockets[-1].send(json.dumps(self.worded(message)))
        self._settle()

    def worded(self, message):
        """A state or a position gets the real server's words, unless it has them already."""
        if message["type"] == "roster":
            self._names = [player["name"] for player in message["players"]]
        if message["type"] not in ("state", "position") or "deductions" in message:
            return message
        narrator = Narrator(self.language, self._deck, self._names)
        return getattr(narrator, message["type"])(message)

    def hear(self):
        for _ in range(2000):
            if self._heard:
                return self._heard.pop(0)
            self._settle()
        raise AssertionError("the page sent nothing")

    def hear_all(self):
        heard, self._heard[:] = self._heard.copy(), []
        return heard

    def drop(self, code=1012):
        self.sockets[-1].close(code=code)
        self._settle()

    def stays_quiet(self, ms=0):
        """Moves the page's clock. True if it neither sent anything nor dialled."""
        dialled = len(self.sockets)
        self.page.clock.run_for(ms)
        self._settle()
        return not self._heard and len(self.sockets) == dialled

    def _settle(self):
        # Playwright delivers frames only during a call: one for each leg of dial, open and send.
        for _ in range(3):
            self.page.evaluate("0")

    def admit(self, game, seat=0, company=None, after=-1, **state):
        """Answer the page's `join`, `resume` or `watch`."""
        company = company or roster(game.seats, "over" if game.result else "playing")
        token = None if seat is None else TOKEN
        joined = {"type": "joined", "table": CODE, "seat": seat, "token": token, "invite": None}
        house_rules = game.state(None)["view"]["house_rules"]
        self._deck = Deck(game.cards, house_rules)
        joined |= {"deck": "standard", "house_rules": house_rules, "commitment": None}
        joined |= {"cards": catalogue(self._deck, self.language), "differences": []}
        joined |= {"topics": topics(house_rules, self.language), **state.pop("joined", {})}
        self.send(joined, company)
        if company["phase"] != "lobby":
            self.send({**game.state(seat, after), **state})
