"""The page, as a real server serves it, used as a person would use it."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from tests.processes import ServerProcess
from tests.web.browser import fits_the_screen, press

OPTIONS = "#choices .options button"
# Clicks from inside the page: a real pointer would have every menu painted, which is slow.
CLICK_TO_THE_END = f"""async (dice) => {{
  while (dice.length && !document.querySelector("#scores")) {{
    const options = document.querySelectorAll("{OPTIONS}");
    if (options.length) options[dice.pop() % options.length].click();
    else await new Promise((resolve) => setTimeout(resolve));
  }}
}}"""


@pytest.fixture(scope="module")
def process(browser, tmp_path_factory):
    db = tmp_path_factory.mktemp("browser") / "db"
    with ServerProcess(db, "--stand-in-after", "0") as process:
        yield process


def visit(context, url):
    page = context.new_page()
    page.goto(re.sub("^ws", "http", url))
    return page


def make_table(page, name, **settings):
    page.fill("#name", name)
    for setting, value in settings.items():
        page.select_option(f"#{setting}", value)
    page.tap("#enter")


def join(page, name):
    page.fill("#name", name)
    page.tap("#enter")


def move_if_due(page):
    while page.locator(OPTIONS).count():
        page.locator(OPTIONS).first.click()


def settled_table(page):
    expect(page.locator("#link")).to_be_empty()
    expect(page.locator(OPTIONS).first).to_be_visible()
    return page.inner_text("#board"), page.inner_text("#log")


def test_a_whole_game_survives_a_reload_and_a_restart_and_leads_to_a_rematch(device, process):
    page, frames = device().new_page(), []
    page.on("websocket", lambda link: link.on("framereceived", lambda f: frames.append(f)))
    page.goto(f"http://127.0.0.1:{process.port}/")
    make_table(page, "Ada", bots="1")
    for _ in range(6):
        page.locator(OPTIONS).last.click()
    before = settled_table(page)
    page.reload()
    assert settled_table(page) == before

    process.kill()
    expect(page.locator("#link")).to_contain_text("No connection")
    move_if_due(page)
    expect(page.locator("#status")).to_contain_text("Sending")
    process.start()
    page.evaluate("dispatchEvent(new Event('online'))")  # cuts the back-off short
    log = settled_table(page)[1]
    assert log.startswith(before[1]) and log != before[1]
    assert log.count("The cards are dealt") == 1

    page.evaluate(CLICK_TO_THE_END, Random(1).sample(range(1000), 1000))
    result = next(filter(None, (json.loads(frame).get("result") for frame in reversed(frames))))
    assert result["deal"]["randomness"][0], "the page had a share in the shuffle"
    scores = page.locator("#scores .line > b").all_inner_texts()
    assert list(map(int, scores)) == sorted(result["scores"], reverse=True)
    assert page.locator(".card.back").count() == 0, "every safe is open"
    assert fits_the_screen(page)

    finished = page.url
    press(page, "Rematch")
    expect(page.locator(OPTIONS).first).to_be_visible()
    assert page.url != finished
    expect(page.locator(".player h3")).to_have_count(2)


def test_two_tabs_are_two_players_whose_names_and_chat_stay_text(device, process):
    names = ["<img src=x onerror=f()>", "</b>{seat}&amp;$&WWWWWWW"]
    line = "<script>alert(1)</script><a href=//x>" + "W" * 300
    phone = device()
    host = visit(phone, f"ws://127.0.0.1:{process.port}/games/ladri/")
    make_table(host, names[0], friends="3", access="public")
    invite = host.input_value("#invite")
    assert re.fullmatch(rf"http://127.0.0.1:{process.port}/games/ladri/t/\w{{8}}", invite)
    press(host, "hard")

    guest = visit(phone, f"ws://127.0.0.1:{process.port}/games/ladri/")
    guest.get_by_role("link", name=invite[-8:]).tap()
    join(guest, names[0].upper())
    expect(guest.locator("#notice")).to_contain_text("has that name")
    join(guest, names[1])
    expect(host.locator("#lobby h3")).to_have_count(3)
    press(host, "Remove")  # the bot: the guest moves up a seat at the start
    expect(host.locator("#lobby h3")).to_have_text(names)
    press(host, "Start now")
    expect(guest.locator(".player h3")).to_have_text(names[::-1])
    expect(guest.locator("#clock")).to_have_text(re.compile(r"\d:\d\d"))

    guest.fill("#text", line)
    guest.keyboard.press("Enter")
    for page in (host, guest):
        expect(page.locator("#chat")).to_have_text(f"{names[1]}: {line}")
        assert page.locator("main img, main script, #chat a").count() == 0
        assert fits_the_screen(page)

    guest.close()
    expect(host.locator(".player .away")).to_have_text("away")
    guest = visit(phone, invite.lower() + "/")
    press(guest, f"Return to your seat as {names[1]}")
    expect(host.locator(".player .away")).to_have_count(0)
    guest.on("dialog", lambda dialog: dialog.accept())
    press(guest, "Leave")
    expect(host.locator("[data-seat='1']")).to_contain_text("bot")
    expect(guest.locator("#browse")).to_be_visible()
    expect(guest.locator("#returns button")).to_have_count(1)  # the host's seat alone


def test_a_keyboard_plays_a_spectator_sees_no_hand_and_a_seat_can_change_tabs(device, process):
    desk = device(viewport={"width": 1280, "height": 720}, is_mobile=False)
    player = visit(desk, f"ws://127.0.0.1:{process.port}/t/NOSUCH")
    expect(player.locator("#notice")).to_contain_text("no such table")
    player.get_by_role("link", name="New table").press("Enter")
    player.fill("#name", "Ada")
    player.keyboard.press("Enter")
    player.locator(OPTIONS).first.press("Enter")

    other = visit(desk, player.url)
    press(other, "Watch")
    expect(other.locator(".player")).to_have_count(3)
    assert other.locator(f".hand, {OPTIONS}, #speak:visible").count() == 0
    for key in ("Escape", "Tab", "Enter", "Tab", "Tab", "Enter"):  # back, Take, past Back, a card
        player.keyboard.press(key)
    expect(other.locator("#log")).to_contain_text("Ada takes")

    invite = other.url
    press(other, "Leave")
    expect(other.locator("#browse")).to_be_visible()
    press(other, "Return to your seat as Ada")
    expect(other.locator(".hand")).to_be_visible()
    assert other.url == invite
    press(player, "Play here")
    expect(other.locator("#link")).to_contain_text("another window")


def test_a_seat_is_kept_while_another_server_answers_at_its_address(device, process, tmp_path):
    page = visit(device(), f"ws://127.0.0.1:{process.port}/")
    make_table(page, "Ada", bots="1")
    expect(page.locator(".hand")).to_be_visible()
    process.kill()
    other = ServerProcess(tmp_path / "other")
    other.port = process.port
    with other:
        expect(page.locator("#notice")).to_contain_text("no such table")
    process.start()
    press(page, "Return to your seat as Ada")
    expect(page.locator(".hand")).to_be_visible()


def test_a_friend_is_told_of_a_freed_seat_and_a_bot_can_stand_in_for_an_absent_one(device, process):
    phone = device()
    host = visit(phone, f"ws://127.0.0.1:{process.port}/")
    make_table(host, "Ada", friends="2", bots="0")
    guest = visit(phone, host.input_value("#invite"))
    join(guest, "Bea")
    press(host, "Remove")
    expect(guest.locator("#notice")).to_contain_text("Your seat was freed")
    press(guest, "Join")
    expect(guest.locator("#lobby")).to_be_visible()
    press(host, "Start now")
    expect(guest.locator("#middle")).to_be_visible()
    guest.close()
    expect(host.locator(".player .away")).to_have_text("away")
    move_if_due(host)
    press(host, "Let a bot stand in for Bea")
    expect(host.locator(".player .away")).to_contain_text("a bot stands in")
    expect(host.locator("#status")).to_have_text("Your turn")
