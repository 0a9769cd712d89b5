"""Debian's Firefox, driven over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import pytest
from websockets.sync.client import connect

PATIENCE = 30
# With no names resolved and no proxy, it can reach nothing but the address that a test gives it.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
FIND = """(selector, words) => [...document.querySelectorAll(selector)]
  .find((each) => each.checkVisibility() && each.textContent.includes(words))"""


@contextmanager
def firefox(profile):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox-esr is not on the PATH")
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with (
        (profile / "log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
    ):
        try:
            address = wait_for(lambda: _address(profile))
            with connect(address, proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


def _address(profile):
    _, found, rest = (profile / "log").read_text().partition("WebDriver BiDi listening on ")
    return found and "\n" in rest and f"{rest.split()[0]}/session"


def wait_for(find, what="Firefox"):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return found


class Tab:
    """`errors` has what its pages logged or threw."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self._command("session.new", capabilities={})
        self._command("session.subscribe", events=["log.entryAdded"])
        self._tab = {"context": self._command("browsingContext.create", type="tab")["context"]}
        size = {"width": 360, "height": 640}
        self._command("browsingContext.setViewport", **self._tab, viewport=size)

    def _command(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def _call(self, function, *arguments):
        call = {"functionDeclaration": function, "arguments": arguments, "awaitPromise": False}
        return self._command("script.callFunction", target=self._tab, **call)["result"]

    def _act(self, source, *actions):
        actions = [{"type": source, "id": source, "actions": actions}]
        self._command("input.performActions", **self._tab, actions=actions)

    def open(self, url):
        self._command("browsingContext.navigate", **self._tab, url=url, wait="complete")

    def sees(self, selector, words=""):
        """Waits for such an element, and gives a reference to it."""
        arguments = [{"type": "string", "value": each} for each in (selector, words)]
        found = wait_for(lambda: self._call(FIND, *arguments).get("sharedId"), (selector, words))
        return {"sharedId": found}

    def press(self, selector, words=""):
        element = self.sees(selector, words)
        self._call("(element) => element.scrollIntoView({ block: 'center' })", element)
        self._act(
            "pointer",
            {"type": "pause", "duration": 460},  # or the page may take it for a double tap
            {
                "type": "pointerMove",
                "x": 0,
                "y": 0,
                "origin": {"type": "element", "element": element},
            },
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        )

    def type(self, selector, text):
        self.press(selector)
        self._act(
            "key", *({"type": way, "value": key} for key in text for way in ("keyDown", "keyUp"))
        )
