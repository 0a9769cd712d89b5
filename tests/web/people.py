"""People at the page: they see what is drawn, and use a finger or a keyboard."""

import json
import math
from contextlib import suppress

from playwright.sync_api import Error, expect

DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS = 460, 40


def things(action, seat, cards):
    """What one touches on the table to make this move, as docs/browser.md tells it."""
    kind, card = action["kind"], action.get("card")
    safe = f"safe/{action.get('seat', seat)}/{action.get('safe')}"
    if kind == "use" and not cards[card]["target"].endswith("_safe"):
        return [f"hand/{card}", f"player/{action['seat']}"]
    return {
        "take": [f"loot/{card}"],
        "upgrade": [safe],
        "train": [f"ability/{action.get('colour')}"],
        "sell": [f"hand/{card}", "fence"],
        "stash": [f"hand/{card}", safe],
        "use": [f"hand/{card}", safe],
        "examine": [safe],
        "rob": [safe],
    }.get(kind, [])


class Person:
    def __init__(self, page):
        self.page = page
        self.last_place = math.inf, math.inf

    def __call__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def hesitate(self, ms):
        self.page.wait_for_timeout(ms)

    def press(self, target):
        """One deliberate tap: never so soon after another in that place as to be its double."""
        target = self.button(target) if isinstance(target, str) else target.first
        box = None
        while not box:  # the page may draw the element anew, which Playwright does not retry here
            target.wait_for()
            with suppress(Error):
                target.scroll_into_view_if_needed()
                box = target.bounding_box()
        # The top left is what shows of a fanned card, and on a safe it is not a cube.
        spot = {"x": min(box["width"] / 2, 8), "y": min(box["height"] / 2, 14)}
        place = box["x"] + spot["x"], box["y"] + spot["y"]
        if math.dist(place, self.last_place) < DOUBLE_TAP_PIXELS:
            self.hesitate(DOUBLE_TAP_MS)
        touch = self.page.evaluate("navigator.maxTouchPoints")
        (target.tap if touch else target.click)(position=spot)
        self.last_place = place

    def touch(self, thing):
        self.press(self(f"[data-thing='{thing}']"))

    def turn(self, wheel):
        wheel.click()

    def choose(self, action, seat, cards):
        for thing in things(action, seat, cards):
            self.touch(thing)
        for field in ("kind", "seat", "safe", "position", "colour", "coins", "pay"):
            value = json.dumps(action.get(field), separators=(",", ":"))
            option = self(f".prompt [name={field}][value='{value}'][aria-pressed=false]")
            if option.count():
                self.press(option)
        for position, colour in enumerate(action.get("cubes", [])):
            wheel = self(".wheel").nth(position)
            for _ in range(4):
                if wheel.locator(".cube").nth(1).get_attribute("data-colour") != colour:
                    self.turn(wheel)

    def play(self, action, seat, cards):
        self.choose(action, seat, cards)
        self.press(self(".confirm"))

    def sit(self, name):
        self("[name=name]").fill(name)
        self.press(self("form .button:not([type])"))

    def create(self, name, **choices):
        for field, value in choices.items():
            self.press(self(f".new [name={field}][value='{value}']"))
        self.sit(name)

    def say(self, line):
        if not self(".talk input").is_visible():
            self.press(self(".bar [name=chat]"))
        self(".talk input").fill(line)
        self.page.keyboard.press("Enter")

    def from_menu(self, label):
        self.press(self(".bar [name=menu]"))
        self.press(self("dialog").get_by_text(label))

    def sees(self, selector, words):
        expect(self(selector).first).to_contain_text(words)

    def in_full_view(self, selector):
        """Whether all of each such element can be seen, with no scrolling."""
        for element in self(selector).all() or [self(selector)]:
            expect(element).to_be_in_viewport(ratio=0.98, timeout=2000)
        return True


class Typist(Person):
    """Never touches a pointer."""

    def press(self, target):
        target = self.button(target) if isinstance(target, str) else target.first
        wanted = target.element_handle()
        for _ in range(120):
            key = wanted.evaluate(
                """(wanted) => {
                  const at = document.activeElement;
                  if (at === wanted) return "Enter";
                  const hops = wanted.matches(".offered") && !at.closest(".prompt, input");
                  if (hops) return "ArrowRight";
                  return at.compareDocumentPosition(wanted) & 2 ? "Shift+Tab" : "Tab";
                }"""
            )
            self.page.keyboard.press(key)
            if key == "Enter":
                return
        raise AssertionError(f"the keyboard never reached {target}")

    def turn(self, wheel):
        self.press(wheel)


class Listener:
    """What a real server has sent to a page."""

    def __init__(self, page):
        self.page, self.last, self._events = page, {}, []
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear))

    def _hear(self, frame):
        message = json.loads(frame)
        self.last[message["type"]] = message
        self._events += message.get("events", [])

    def state(self, after=-1):
        """The next state that asks for a decision, or ends the game, with the events since."""
        for _ in range(4000):
            state = self.last.get("state")
            if state and state["step"] > after and (state["offers"] or state["result"]):
                return {**state, "events": [e for e in self._events if e["step"] > after]}
            self.page.wait_for_timeout(5)
        raise AssertionError("no decision came")
