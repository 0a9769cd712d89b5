"""The screens around the game can be read and touched at every size, with the longest contents."""

import pytest

from server.game.deck_file import built_in
from server.words import differences
from tests.web.browser import LAPTOP, PHONE, SIDEWAYS
from tests.web.screens import add_axe, faults
from tests.web.script import CODE, HELLO, PATH, TOKEN, Script, game_where, offering, roster

pytestmark = pytest.mark.slow

LONG = "Massimiliano Buonarroti"
SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}


def my_game(**fields):
    game = {"table": CODE, "phase": "playing", "seat": 0, "standing": "seated", "deck": "quick"}
    game |= {"names": ["Ada", LONG, "W" * 24, "Volpe"], "bots": [None, None, None, "hard"]}
    game |= {"game": 12, "age_seconds": 200_000, "to_act": None, "result": None, "replay": True}
    return game | fields


GAMES = {
    "type": "games",
    "games": [
        my_game(to_act=0, your_turn=True, clock_ms=7_000_000),
        my_game(phase="lobby", standing="invited"),
        my_game(to_act=1),
        my_game(phase="lobby", invited=[LONG], declined=["W" * 24]),
        my_game(phase="over", result={"scores": [31, 31, 8, 0], "winners": [0, 1]}),
    ],
    "rivals": [{"name": LONG, "games": 120, "won": 61, "lost": 58}],
}


def tour(context, site):
    """Yields each screen's name, with the page showing it."""
    script = Script(context, site, "/games/ladri/")
    table = roster(3, "lobby", {1: {"name": LONG}, 2: {"program": True, "connected": False}})
    table |= {"seats": 4, "deck": "quick", "clock_seconds": 7 * 86_400}
    table |= {"differences": differences(built_in("quick").house_rules, script.language)}

    def arrive(path, request):
        script.page.goto(site + path)
        while script.hear()["type"] != request:
            pass

    def dialog(*selectors):
        script.page.keyboard.press("Escape")
        for selector in selectors:
            script.press(script(selector))

    script.hear()
    script.send({**GAMES, "games": [], "rivals": []})
    yield "password", script
    script("[name=password]").fill("sesamo")
    script.page.keyboard.press("Enter")
    script.send({"type": "tables", "tables": [{**table, "names": [LONG, "C"], "bots": ["C"]}]})
    script.press(script("summary"))
    yield "front", script
    script.press(script("[value=friends]"))
    script.send(GAMES)
    yield "games and friends", script
    dialog(".mine .heading .button")
    yield "all games", script
    dialog("[name=rules]")
    yield "rules", script
    dialog("[name=menu]", "dialog .button:last-child")
    yield "forget me", script

    arrive(PATH, "peek")
    script.send({**table, "type": "table_info"})
    yield "invitation", script
    rematch = {"game": 2, "held": [{"seat": 3, "name": LONG}], "first": 1, "declined": ["Dino"]}
    script.send({**table, **rematch, "type": "table_info", "seat": 3})
    yield "rematch invitation", script

    arrive(f"/games/t/{CODE}#seat={TOKEN}", "resume")
    game = game_where(offering("take"), 3)
    script.admit(game, company=table)
    yield "lobby", script
    script.send({**table, **rematch, "asked": [1]})
    yield "rematch lobby", script
    script.admit(game, company={**table, "phase": "playing"})
    dialog("[name=menu]")
    yield "menu", script
    script.press(script("dialog .button"))
    yield "another device", script
    dialog()
    script.drop(4000)
    yield "replaced", script


def check_every_screen(context, site, monkeypatch):
    monkeypatch.setitem(HELLO, "password", True)
    monkeypatch.setitem(HELLO, "push_key", "a2V5")
    found = {name: faults(script.page) for name, script in tour(context, site)}
    assert not any(found.values()), "\n".join(f"{k}: {v}" for k, v in found.items() if v)


def test_they_fit_the_smallest_phone_in_italian(device, site, monkeypatch):
    check_every_screen(device(**SMALL_PHONE, locale="it-IT"), site, monkeypatch)


@pytest.mark.parametrize(
    ("screen", "locale", "scheme"),
    [(SIDEWAYS, "it-IT", "light"), (LAPTOP, "en-GB", "dark")],
    ids=["sideways", "laptop"],
)
def test_they_fit_other_screens_and_axe_finds_nothing_serious(
    device, site, monkeypatch, screen, locale, scheme
):
    context = device(**screen, locale=locale, color_scheme=scheme)
    add_axe(context)
    check_every_screen(context, site, monkeypatch)
