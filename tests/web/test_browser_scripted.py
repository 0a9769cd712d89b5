"""The page against a scripted server and a stopped clock: what a real one will not do on cue."""

import json
import re
from random import Random
from typing import get_args

import pytest
from playwright.sync_api import expect

from protocol.actions import all_actions, make_action
from protocol.events import Event
from protocol.shuffle import commit, fixed_secret
from server.game.deck_file import standard_deck
from server.game.offers import offers
from server.game.rules import apply
from server.game.turns import new_game
from server.game.views import events, view
from tests.web.browser import PAGE, fits_the_screen, press

CODE = "ABCD2345"
INVITE = f"http://localhost:1/games/ladri/t/{CODE}"
COMMITMENT = commit(fixed_secret(1))
SITTER = {"bot": None, "connected": True, "stand_in": False, "contributed": True}
TABLE = {"table": CODE, "seats": 2, "clock_seconds": None, "public": False, "host": 0}
PLAYERS = [{**SITTER, "seat": 0, "name": "Ada"}, {**SITTER, "seat": 1, "name": "Bea"}]
ROSTER = {**TABLE, "type": "roster", "phase": "playing", "players": PLAYERS}
INFO = {**TABLE, "type": "table_info", "phase": "lobby", "players": [], "commitment": COMMITMENT}


def states(seed):
    """A game of random moves: at each step, the state of the seat that must decide."""
    deal = {"commitment": None, "secret": fixed_secret(seed), "randomness": [None, None]}
    game, rng = new_game(standard_deck(), deal), Random(seed)
    while choices := offers(game):
        seat = game.to_act
        state = {"type": "state", "step": game.step, "seat": seat, "view": view(game, seat)}
        news = events(game.news, seat)
        yield json.loads(json.dumps({**state, "events": news, "offers": choices, "result": None}))
        offer = rng.choice(choices)
        apply(game, make_action(offer, {f: rng.choice(vs) for f, vs in offer["options"].items()}))


OPENING = next(states(1))


class Script:
    """Plays the server's part for one page. No socket is opened."""

    def __init__(self, context):
        self.sockets, self._heard = [], []
        self.page = context.new_page()
        self.page.clock.install(time=0)
        self.page.clock.pause_at(60)
        self.page.route("**/*", lambda route: route.fulfill(body=PAGE, content_type="text/html"))
        self.page.route_web_socket(re.compile(""), self._accept)
        self.page.goto(INVITE)

    def _accept(self, socket):
        self.sockets.append(socket)
        socket.on_message(lambda frame: self._heard.append(json.loads(frame)))

    def say(self, *messages):
        for message in messages:
            self.sockets[-1].send(json.dumps(message))
        self._settle()

    def hear(self):
        for _ in range(500):
            if self._heard:
                return self._heard.pop(0)
            self._settle()
        raise AssertionError("the page sent nothing")

    def close(self, code):
        self.sockets[-1].close(code=code)
        self._settle()

    def stays_quiet(self, ms):
        """Moves the page's clock. True if it neither sent anything nor dialled."""
        dialled = len(self.sockets)
        self.page.clock.run_for(ms)
        self._settle()
        return not self._heard and len(self.sockets) == dialled

    def _settle(self):
        # Playwright delivers frames only during a call: one for each leg of dial, open and send.
        for _ in range(3):
            self.page.evaluate("0")

    def ask_to_join(self):
        assert self.hear()["type"] == "peek"
        self.say(INFO)
        self.page.fill("#name", "Ada")
        self.page.keyboard.press("Enter")
        return self.hear()

    def admit(self, token, state=OPENING, cards=None):
        joined = {"type": "joined", "table": CODE, "seat": 0, "token": token, "invite": None}
        cards = cards or standard_deck().cards
        self.say({**joined, "commitment": COMMITMENT, "cards": cards}, ROSTER, state)

    def sit(self, **game):
        token = self.ask_to_join()["token"]
        self.admit(token, **game)
        return token

    def take(self):
        press(self.page, "Take")
        self.page.locator("#choices [name=card]").first.click()
        return self.hear()


@pytest.fixture
def script(device):
    return Script(device(locale="fr-FR"))  # which the page lacks, so it speaks English


def test_a_join_whose_answer_is_lost_is_repeated_to_the_letter_after_a_reload(script):
    join = script.ask_to_join()
    assert script.sockets[0].url == INVITE.replace("http", "ws")
    assert len(join["token"]) >= 32
    assert join["randomness"]["commitment"] == COMMITMENT
    assert join["randomness"]["value"] != join["token"]  # it is published with the result
    script.page.reload()
    assert script.hear() == join


def test_a_silent_link_is_pinged_then_replaced_and_the_move_is_sent_again(script):
    token = script.sit()
    assert not script.stays_quiet(10_000)
    assert script.hear() == {"type": "ping"}
    act = script.take()
    assert not script.stays_quiet(8_300)
    expect(script.page.locator("#link")).to_contain_text("No connection")
    resume = script.hear()
    assert (resume["type"], resume["token"], resume["after"]) == ("resume", token, 0)
    script.admit(token, {**OPENING, "events": []})
    assert script.hear() == act
    expect(script.page.locator("#link")).to_be_empty()

    script.close(1012)
    assert not script.stays_quiet(300)
    assert script.hear()["type"] == "resume"
    script.admit(token, {**OPENING, "step": 1, "events": []})
    assert script.stays_quiet(1000), "that move has landed"


def test_it_backs_off_and_waits_as_long_as_it_is_told(script):
    token = script.sit()
    for longest in (250, 500, 1000, 2000):
        script.close(1012)
        assert script.stays_quiet(longest // 2 - 2)
        assert not script.stays_quiet(longest // 2 + 3)
        resume = script.hear()
    busy = {"type": "error", "code": "unavailable", "message": "", "retry_after_ms": 3000}
    script.say({**busy, "id": resume["id"]})
    assert script.stays_quiet(2990)
    assert not script.stays_quiet(20)
    assert script.hear() == resume
    script.admit(token)

    act = script.take()
    script.say({**busy, "id": act["id"]})
    assert script.stays_quiet(2990)
    assert not script.stays_quiet(20)
    assert script.hear() == act

    script.close(4000)
    assert script.stays_quiet(20_000)


def test_it_ignores_what_is_new_and_draws_any_deck(script):
    hostile = "<img src=x>{seat}" + "W" * 23
    cards = {id_: {**card, "name": hostile} for id_, card in standard_deck().cards.items()}
    news = [{"kind": kind, "step": 0} for kind in ("eclipse", "constructor")]
    near = {**OPENING["view"], "endings": {"full": 1, "quiet": 20, "dawn": 90}, "moon": 1}
    bribe = {"kind": "bribe", "options": {"guard": ["north", "south"]}}
    state = {**OPENING, "view": near, "events": news, "offers": [bribe], "clock_ms": 75_000}
    script.sit(state=state, cards=cards)
    script.say({"type": "weather"}, {"type": "__proto__"})
    page = script.page
    expect(page.locator("#middle .card").first).to_contain_text(hostile)
    assert page.locator("img, #log p").count() == 0
    assert fits_the_screen(page)
    expect(page.locator("#ending")).to_contain_text("last turns")
    page.clock.run_for(5_250)
    expect(page.locator("#clock")).to_have_text("1:10")

    press(page, "south")
    assert script.hear()["action"] == {"kind": "bribe", "guard": "south"}
    script.say({"type": "error", "id": 0, "code": "guard_asleep", "message": "He is asleep."})
    expect(page.locator("#notice")).to_contain_text("He is asleep.")
    expect(page.locator("#status")).to_have_text("Your turn")


# Presses every button of every menu, and gives the actions that this leads to.
EVERY_PATH = """(message) => {
  const found = [], buttons = () => document.querySelectorAll("#choices .options button");
  const reset = () => socket.onmessage({ data: JSON.stringify(message) });
  const walk = (path) => {
    move = null, picks = [], reset();
    for (const index of path) buttons()[index].click();
    if (move) return found.push(move.action);
    for (let index = buttons().length; index--; ) walk([...path, index]);
  };
  socket.send = () => {};
  walk([]);
  return found;
}"""


def test_the_menus_lead_to_every_offered_action_and_no_other(script):
    script.sit()
    # How many offers of each kind a position must have. Where there are two, they must not mix.
    wanted = dict.fromkeys(["take", "stash", "draw", "rekey"], 1)
    wanted |= dict.fromkeys(["upgrade", "train", "sell", "use", "examine", "rob"], 2)
    for state in (state for seed in range(50) for state in states(seed)):
        kinds = [offer["kind"] for offer in state["offers"]]
        ready = {kind for kind, least in wanted.items() if kinds.count(kind) >= least}
        if fresh := [offer for offer in state["offers"] if offer["kind"] in ready]:
            found = script.page.evaluate(EVERY_PATH, {**state, "offers": fresh, "events": []})
            offered = list(all_actions(fresh))
            assert len(found) == len(offered)
            assert all(action in found for action in offered)
            if not (wanted := {kind: n for kind, n in wanted.items() if kind not in ready}):
                return
    pytest.fail(f"never offered: {wanted}")


def test_an_italian_browser_gets_a_sentence_for_every_event_and_the_languages_match(device):
    sample = {"step": 0, "seat": 0, "owner": 1, "first": 1, "safe": 0, "position": 0, "level": 1}
    sample |= {"card": "ring", "pay": ["coin-1"], "coins": ["coin-1"], "to": "loot", "taken": 1}
    sample |= {"colour": "red", "cubes": ["red"], "combination": ["red"], "right": False}
    sample |= {"reason": "full"}
    news = []
    for event in get_args(get_args(Event)[0]):
        fields = dict(event.__annotations__)
        (kind,) = get_args(fields.pop("kind"))
        news.append({"kind": kind, **{field: sample[field] for field in fields}})
    script = Script(device(locale="it-CH"))
    script.sit(state={**OPENING, "events": news})
    lines = script.page.locator("#log p").all_text_contents()
    assert len(set(lines)) == len(news)
    assert f"Ada vende Anello {standard_deck().cards['ring']['value']} per 1." in lines
    assert not re.search("undefined|NaN|[{}]", " ".join(lines))

    words = script.page.evaluate("WORDS")
    for english, italian in words.values():
        assert sorted(re.findall(r"{\w+}|\|", english)) == sorted(re.findall(r"{\w+}|\|", italian))
    assert set(re.findall(r'(?:say\(|word\(|data-say=)"([\w.]+)"', PAGE)) <= set(words)
