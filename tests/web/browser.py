"""Real Chromium, for the tests of the browser client."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = {**PHONE, "viewport": {"width": 640, "height": 360}}
LAPTOP = {"viewport": {"width": 1366, "height": 650}, "has_touch": False, "is_mobile": False}
FLAGS = [
    "--disable-background-networking",
    "--disable-gpu",
    "--no-proxy-server",
    # Even headless, each window would load its address bar's popups as web pages.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI",
]

expect.set_options(timeout=20_000)  # patience for a busy machine; a passing test never waits


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def devices(browser):
    """Gives a function that makes a phone with storage of its own.

    On the way out it fails if a page logged an error or asked a second host for anything.
    """
    contexts, errors, hosts = [], [], set()

    def log(message):
        # Chromium itself logs each failed dial, as while a server restarts.
        if message.type == "error" and not message.text.startswith("WebSocket connection to"):
            errors.append(message.text)

    def note(request):
        hosts.add(urlsplit(request.url).hostname)

    def device(**options):
        defaults = {**PHONE, "locale": "en-GB", "reduced_motion": "reduce"}
        context = browser.new_context(**defaults | options)
        context.on("console", log)
        context.on("weberror", lambda problem: errors.append(problem.error.stack))
        context.on("request", note)
        context.on("page", lambda page: page.on("websocket", note))
        contexts.append(context)
        return context

    yield device
    for context in contexts:
        context.close()
    assert not errors, errors
    assert len(hosts) == 1, hosts
