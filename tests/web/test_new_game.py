"""Making a table on the front page, and what others are told of it before they sit."""

import pytest
from playwright.sync_api import expect

from tests.processes import ServerProcess
from tests.web.served import visit

pytestmark = pytest.mark.slow

DECK = "[rules]\r\nabilities = 3\r\n"


def open_deck(person, content):
    file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": content}
    person("[type=file]").set_input_files(file)


def test_a_tables_game_rules_and_pace_show_in_the_list_the_invitation_and_the_lobby(device, site):
    ada = visit(device(), f"{site}/games/ladri/")
    expect(ada("[name=deck][aria-pressed=true]")).to_contain_text("The full game")
    ada.press(ada(".new [value=friends]"))
    ada.press(ada.page.get_by_role("switch", name="List the table"))
    ada.create("Ada", deck="quick", days=3)
    code = ada(".link").input_value()[-8:]
    differences = ada.heard.last["joined"]["differences"]
    assert len(differences) == 5

    def told(person, selector):
        for words in ("The quick game", "3 days a move", "not in the draft", *differences):
            person.sees(selector, words)

    told(ada, ".conditions")
    bea = visit(device(), f"{site}/games/ladri/")
    told(bea, f".public li:has([href$='{code}'])")
    bea.press(bea(f".public [href$='{code}']"))
    told(bea, ".conditions")
    with bea.page.expect_popup() as rulebook:
        bea.press(bea.page.get_by_role("link", name="rulebook"))
    expect(rulebook.value.locator("body")).to_contain_text(differences[0])


def test_a_deck_file_is_played_or_refused_with_its_fault(device, site):
    ada = visit(device(), f"{site}/")
    open_deck(ada, f"# Niccolò\n{DECK}".encode("cp1252"))
    ada.sees(".notice", "save it as UTF-8")
    open_deck(ada, b"\n" * 9000)
    ada.sees(".notice", "too long")
    open_deck(ada, DECK.replace("3", "7").encode())
    ada.sees("[name=deck][aria-pressed=true]", "mine.toml")
    ada.create("Ada", bots=1)
    ada.sees(".notice", "abilities")
    open_deck(ada, DECK.encode("utf-16"))
    ada.create("Ada")
    expect(ada("[data-stage=game]")).to_be_visible()
    assert ada.heard.last["joined"]["house_rules"]["abilities"] == 3


def test_the_password_is_asked_once_an_invite_needs_none_and_the_servers_deck_leads(
    device, tmp_path
):
    with ServerProcess(tmp_path / "db", "--password", "apriti sesamo", "--deck", "quick") as club:
        ada = visit(device(), f"http://127.0.0.1:{club.port}/")
        ada("[name=password]").fill("apriti")
        ada.press("Go")
        ada.sees(".notice", "password")
        ada("[name=password]").fill("apriti sesamo")
        ada.press("Go")
        expect(ada("[name=deck][aria-pressed=true]")).to_contain_text("The quick game")
        ada.page.reload()
        ada.create("Ada", against="friends")
        bea = visit(device(), ada(".link").input_value())
        bea.sit("Bea")
        expect(bea("[data-stage=game]")).to_be_visible()


def test_the_first_heist_begins_at_one_touch_and_the_language_changes_in_mid_game(device, site):
    ada = visit(device(), f"{site}/")
    ada.press("Your first heist")
    ada.sees(".status", "Your turn")
    assert ada.heard.last["joined"]["tutorial"]
    english = ada.heard.last["state"]["events"][0]["text"]
    ada.from_menu("Italiano")
    ada.sees(".status", "Tocca a te")
    assert ada.heard.last["state"]["events"][0]["text"] != english
    ada.press("Regole")
    ada.sees("dialog", "cassaforte")
