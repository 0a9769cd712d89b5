import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from protocol.actions import Action
from protocol.events import Event
from protocol.parsing import variants
from server.game.deck_file import BUILT_IN, built_in
from tests.docs.pages import ROOT
from tests.processes import ServerProcess
from tests.server.game.positions import random_action
from tests.web.browser import PHONE, chromium

PYTHON = ROOT / "examples" / "python" / "client.py"
HTML = ROOT / "examples" / "html" / "client.html"


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("examples") / "db", "--seed", 1) as process:
        yield process


@pytest.fixture
def invite(process):
    """A quick game for two, whose host plays at random and has markup for a name."""

    def play(host, rng):
        for message in map(json.loads, host):
            if message.get("offers"):
                action = random_action(rng, message["offers"])
                host.send(json.dumps({"type": "act", "step": message["step"], "action": action}))

    with ThreadPoolExecutor() as threads, connect(process.url, proxy=None) as host:
        host.send(json.dumps({"type": "create", "name": "<b>Anna", "seats": 2, "deck": "quick"}))
        joined = next(each for each in map(json.loads, host) if each["type"] == "joined")
        threads.submit(play, host, Random(1))
        yield f"http://127.0.0.1:{process.port}/t/{joined['table']}"


def run_python(*arguments, typed=""):
    command = [sys.executable, "-X", "utf8", PYTHON, *arguments]
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=120)


def test_the_python_client_plays_a_game_to_its_end(invite):
    answers = Random(1).choices([*"123456789", "what?", ""], k=9000)
    ran = run_python(invite, "Bruno", "it", typed="\n".join(answers))
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "Prendi una carta della Refurtiva" in ran.stdout
    assert re.search(
        r"Fine della partita: .*\nScores: \{'<b>Anna': \d+, 'Bruno': \d+\}", ran.stdout
    )


def test_the_python_client_says_why_it_has_no_seat(invite):
    ran = run_python(invite, "<b>Anna")
    assert (ran.returncode, ran.stderr) == (1, "Someone at that table has that name.\n")


@pytest.mark.slow
def test_the_html_client_plays_a_game_to_its_end(invite):
    rng = Random(1)
    with chromium() as browser:
        page = browser.new_page(**PHONE, locale="en-GB")
        page.goto(HTML.as_uri())
        page.get_by_label("Invite").fill(invite)
        page.get_by_label("Your name").fill("Bruno")
        page.get_by_role("button", name="Join").click()
        while True:
            page.wait_for_selector("#moves button, #story:has-text('Scores:')")
            if not (forms := page.query_selector_all("#moves form")):
                break
            # Filling the safes brings the end nearer, so it is done whenever it can be.
            form = page.query_selector("#moves form:has-text('Stash')") or rng.choice(forms)
            form.query_selector("button").dispatch_event("click")
            form.wait_for_element_state("hidden")
        expect(page.get_by_role("log")).to_contain_text("<b>Anna is dealt")
        expect(page.get_by_role("log")).to_contain_text(
            re.compile(r"Scores: <b>Anna \d+, Bruno \d+")
        )


@pytest.mark.parametrize("example", [PYTHON, HTML])
def test_neither_names_a_kind_of_event_move_or_card(example):
    cards = {id_: card for deck in BUILT_IN for id_, card in built_in(deck).cards.items()}
    kinds = {*variants(Event), *variants(Action), *cards, *(c["kind"] for c in cards.values())}
    quoted = set(re.findall(r"[\"'`]([\w-]+)[\"'`]", example.read_text("utf-8")))
    assert "state" in quoted
    assert not quoted & kinds
