"""A person's games across devices and days: the list, rematches, and seats that move."""

import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.processes import LADRI, ServerProcess
from tests.web.served import host_table, resign, seat_friends, visit

pytestmark = pytest.mark.slow

JSQR = Path(__file__).parents[2] / "node_modules/jsqr/dist/jsQR.js"
SCAN = """async (bytes) => {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
  const { width, height } = picture;
  const canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  return jsQR(canvas.getImageData(0, 0, width, height).data, width, height)?.data;
}"""


def play_bots(person, site, **choices):
    person.page.goto(f"{site}/")
    person.create("Ada", **choices)
    expect(person("[data-stage=game]")).to_be_visible()


def finish(device, site):
    """Ada has beaten Bea, and both have gone to the front page."""
    invite, (ada, bea) = seat_friends(device, site, "Ada", "Bea")
    resign(bea)
    for person in (ada, bea):
        expect(person("[data-stage=over]")).to_be_visible()
        person.page.goto(f"{site}/")
    return invite, ada, bea


def test_a_private_link_asks_first_and_then_both_devices_have_the_games_of_both(device, site):
    laptop, phone = (visit(device(), f"{site}/") for _ in range(2))
    play_bots(laptop, site, bots=1, level="hard")
    play_bots(phone, site, bots=1, deck="quick")
    laptop.from_menu("Move to another device")
    laptop.press("All my games")
    link = laptop("dialog .link").input_value()
    assert re.fullmatch(rf"{site}/#key=\w{{64}}", link)

    phone.page.goto(link)
    phone.press("Cancel")
    assert phone.page.url == f"{site}/"
    expect(phone(".saved li")).to_have_count(1)
    phone("[name=invite]").fill(f"here: {link}.")
    phone.press("Go")
    phone.press("It is my link")
    laptop.page.goto(f"{site}/")
    for person in (phone, laptop):
        expect(person(".saved li")).to_have_count(2)
    phone.press(phone(".saved a").filter(has_text="hard"))
    phone.sees(".status", "Your turn")
    phone.page.reload()
    phone.sees(".status", "Your turn")


def test_the_qr_codes_of_an_invite_and_of_a_device_can_be_scanned(device, site):
    if not JSQR.exists():
        pytest.skip("run `npm install` first")
    context = device(color_scheme="dark")
    context.add_init_script(path=JSQR)
    host, invite = host_table(context, site)

    def scan(selector):
        expect(host(f"{selector} svg")).to_be_visible()
        return host.page.evaluate(SCAN, list(host(selector).screenshot()))

    assert scan(".lobby .qr") == invite
    host.from_menu("Move to another device")
    assert scan("dialog .qr") == host("dialog .link").input_value() != invite


def test_many_games_are_told_apart_and_leave_new_game_on_the_screen(device, site):
    ada = visit(device(), f"{site}/")
    play_bots(ada, site, bots=1, level="random")
    resign(ada)
    for level in ("normal", "hard", "hard"):
        play_bots(ada, site, bots=1, level=level, deck="quick")
    ada.page.goto(f"{site}/")
    expect(ada(".saved li")).to_have_count(3)
    assert ada.in_full_view(".new h2")
    ada.press("All 4")
    rows = ada("dialog .saved li")
    expect(rows.first).to_contain_text(re.compile(r"Your turn.*quick game · just now", re.S))
    expect(rows.last).to_contain_text(re.compile(r"random bot.*Resigned.*full game", re.S))


def test_play_again_invites_the_rival_and_the_old_invite_leads_to_the_new_game(device, site):
    invite, ada, bea = finish(device, site)
    ada.sees(".saved li", "Won")
    ada.press("Your record")
    ada.sees(".record", "1 won, 0 lost")
    ada.press(ada("dialog").get_by_text("Play again"))
    ada.sees(".status", "Waiting for Bea")

    bea.page.reload()
    bea.sees(".saved li", "Invitation")
    bea.press(bea(".saved a"))
    bea.sees("main h2", "A rematch?")
    bea.press("Take a seat")
    expect(ada("[data-stage=game]")).to_be_visible()

    newest = ada.page.url
    bea.page.goto(invite)
    expect(bea.page).to_have_url(newest)
    expect(bea("[data-stage=game] .hand")).to_be_visible()
    stranger = visit(device(), invite)
    stranger.press(stranger.page.get_by_role("link", name="latest game"))
    stranger.sees("main h2", "The game is on")
    assert bea.page.url == stranger.page.url == newest != invite


def test_a_declined_rematch_is_told_and_goes_on_with_a_bot(device, site):
    _, ada, bea = finish(device, site)
    ada.press("Play again")
    ada.sees(".status", "Waiting for Bea")
    bea.page.reload()
    bea.press("No, thanks")
    expect(bea(".saved li")).to_have_count(1)
    ada.sees(".vote", "Bea will not play again")
    ada.press("Normal")
    expect(ada("[data-stage=game]")).to_be_visible()


def test_rematch_works_at_the_first_press_after_its_seat_was_freed(device, site):
    _, (ada, bea, ciro) = seat_friends(device, site, "Ada", "Bea", "Ciro")
    resign(bea)
    resign(ciro)
    for person in (ada, bea):
        person.press("Rematch")
        person.sees(".status", "Ciro")
    bea.page.go_back()
    ada.press("Remove Bea")
    expect(ada(".chair.empty")).to_have_count(2)
    bea.press("Rematch")
    bea.sees(".status", "Waiting for Ciro")
    expect(bea(".notice")).to_have_count(0)


def test_a_game_goes_on_when_the_last_holdout_of_a_vote_closes_the_page(device, tmp_path):
    with ServerProcess(tmp_path / "db", "--stand-in-after", "4") as process:
        site = f"http://127.0.0.1:{process.port}"
        _, people = seat_friends(device, site, "Ada", "Bea", "Ciro")
        asker, holdout = (each for each in people if not each.heard.last["state"]["offers"])
        asker.press("Ask for a bot")
        holdout.sees(".vote", "your word too")
        holdout.page.close()
        asker.sees(".news", "bot")


def test_a_game_ends_early_once_all_agree_and_an_agreement_can_be_taken_back(device, site):
    _, (ada, bea) = seat_friends(device, site, "Ada", "Bea")

    def agree(person):
        person.from_menu("End the game early")
        person.press("End and score")

    agree(ada)
    bea.sees(".vote", "Ada asks to end")
    ada.from_menu("Play on after all")
    expect(bea(".vote")).to_have_count(0)
    agree(bea)
    agree(ada)
    expect(bea("[data-stage=over]")).to_be_visible()
    assert bea.heard.last["state"]["result"]["reason"] == "agreed"


def test_a_running_game_is_left_from_the_list_by_name_and_the_friend_is_told(device, site):
    _, (ada, bea) = seat_friends(device, site, "Ada", "Bea")
    bea.page.goto(f"{site}/")
    bea.press("Leave the game")
    bea.sees("dialog", "Against Ada")
    bea.press("Give up my seat")
    bea.sees(".saved li", "Left")
    expect(ada.page.get_by_text("Bea has left for good").first).to_be_attached()


def test_a_removed_pest_is_told_why_and_is_not_invited_back(device, site):
    host = visit(device(), f"{site}/")
    host.press(host(".new [value=friends]"))
    host.press(host.page.get_by_role("switch", name="List the table"))
    host.create("Ada", friends=2)
    invite = host(".link").input_value()
    pest = visit(device(), invite)
    pest.sit("Pest")
    expect(pest(".chair")).to_have_count(3)
    pest.page.goto("about:blank")
    host.press("Remove Pest")
    expect(host(".chair.empty")).to_have_count(2)
    pest.page.goto(invite)
    pest.sees("main .warning", "removed you")
    expect(pest.page.get_by_text(re.compile("You are invited|Take a seat"))).to_have_count(0)
    pest.page.goto(f"{site}/")
    expect(pest(".heist")).to_be_visible()
    expect(pest(".saved li")).to_have_count(0)


def test_forget_me_says_what_stays_and_leaves_nothing_here(device, site):
    _, ada, bea = finish(device, site)
    key = ada.page.evaluate("localStorage['ladri.v1:/key']")
    ada.from_menu("Forget me")
    ada.sees("dialog", "Your moves stay")
    ada.press("Erase it all")
    ada.sees(".notice", "has forgotten you")
    expect(ada(".saved li")).to_have_count(0)
    kept = ada.page.evaluate("JSON.stringify(localStorage)")
    assert "Ada" not in kept
    assert key.strip('"') not in kept
    bea.page.reload()
    bea.sees(".saved li", "Against ?")


def test_a_seat_goes_to_a_hosts_new_address_after_a_question_and_the_key_does_not(device, tmp_path):
    with ServerProcess(tmp_path / "db") as old:
        invite, (_, bea) = seat_friends(device, f"http://127.0.0.1:{old.port}", "Ada", "Bea")
    key = bea.page.evaluate("JSON.parse(localStorage['ladri.v1:/key'])")
    with ServerProcess(tmp_path / "db") as new:
        sent = []
        bea.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
        bea.page.on("framenavigated", lambda frame: sent.append(frame.url))
        bea.press("Use a new invite")
        bea("dialog input").fill(invite.replace(str(old.port), str(new.port)))
        bea.press("Go")
        bea.sees("dialog", f"127.0.0.1:{new.port}")
        bea.press("Take my seat there")
        expect(bea.page).to_have_url(f"http://127.0.0.1:{new.port}/t/{invite[-8:]}")
        expect(bea(".hand")).to_be_visible()
        assert any("resume" in each for each in sent)
        assert not any(key in each for each in sent)


def test_a_new_seat_link_is_told_to_all_and_the_old_device_hears_why(device, tmp_path):
    with ServerProcess(tmp_path / "db") as process:
        invite, (ada, bea) = seat_friends(device, f"http://127.0.0.1:{process.port}", "Ada", "Bea")
        command = [*LADRI, "admin", "--db", tmp_path / "db", "link", invite[-8:], "Bea"]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        ada.sees(".notice", "a new link for Bea's seat")
        bea.sees("main .warning", "a new link for your seat")
        found = visit(device(), invite + re.search(r"#seat=\S+", printed)[0])
        expect(found(".hand")).to_be_visible()


def test_what_one_tab_prefers_is_not_undone_by_another(device, site):
    phone = device()
    one, other = visit(phone, f"{site}/"), visit(phone, f"{site}/")
    one.from_menu("Hints")
    other.from_menu("Sound")
    for person in (one, other):
        expect(person.page.get_by_role("switch", name="Sound")).to_be_checked()
        expect(person.page.get_by_role("switch", name="Hints")).not_to_be_checked()
