"""The page as a real server serves it, used as people would use it."""

import json
import re

import pytest
from playwright.sync_api import expect

from ladri.local.strategy import BuiltInBot
from tests.processes import ServerProcess
from tests.web.browser import LAPTOP
from tests.web.people import Person, Typist
from tests.web.served import (
    ask,
    finish_quickly,
    first_move,
    hear,
    host_table,
    play_one_move,
    socket_to,
    visit,
)


def test_two_friends_get_a_table_for_three_and_names_and_chat_stay_text(device, site):
    names = ["<img src=x onerror=f()>", "</b>{name}&amp;$&`W`WWWW"]
    line = "<script>alert(1)</script><a href=//x>" + "W" * 300
    phone = device()
    host = visit(phone, f"{site}/games/ladri/")
    host.press(host(".new [value=friends]"))
    host.press(host.page.get_by_role("switch", name="List the table"))
    host.create(names[0], friends=2)
    expect(host(".chair")).to_have_count(3)
    expect(host(".chair.empty")).to_have_count(2)
    invite = host(".link").input_value()
    assert re.fullmatch(rf"{site}/games/ladri/t/\w{{8}}", invite)
    host.press("Hard")

    guest = visit(phone, f"{site}/games/ladri/")
    guest.sees(f".public [href$='{invite[-8:]}']", "(bot)")
    guest.press(guest(f".public [href$='{invite[-8:]}']"))
    guest.press("Watch")
    guest.press("Take a seat")
    guest.sit("VOLPE")  # the bot's
    guest.sees(".notice", "has that name")
    host.press("Remove")  # the bot
    expect(host(".chair.empty")).to_have_count(2)
    guest.sit(names[1])
    guest.press("Ask to start")
    guest.sees(".notice", "host")
    host.press("Start now")
    expect(guest(".mat .name")).to_have_text(names)
    expect(guest(".clock")).to_have_text(re.compile(r"\d:\d\d"))
    expect(guest(".notice")).to_have_count(0)

    guest.say(line)
    host.page.reload()
    host.press(host(".preview"))
    for person in (host, guest):
        expect(person(".chat")).to_have_text(f"{names[1]}: {line}")
        assert person("[src=x], body script, .chat a").count() == 0
        assert person(".chat").evaluate("feed => feed.scrollWidth <= innerWidth")

    guest.from_menu("Leave the table")
    guest.press("Give up my seat")
    host.sees(".news", "has left for good")
    expect(guest(".saved li")).to_have_count(1)  # the host's seat alone


def test_a_seat_that_release_1_0_0_stored_opens_and_can_be_forgotten(device, site):
    with socket_to(site) as socket:
        joined = ask(socket, "joined", type="create", name="Ada", seats=2)
        ask(socket, "state", type="add_bot")
    table, token = joined["table"], joined["token"]
    seats = [{"table": table, "name": "Ada", "token": token}]
    seats.append({"table": "22222222", "name": "Ada", "token": "x" * 64})
    place = {"entry": {"type": "resume", "table": table, "token": token}, "name": "Ada", "bots": []}
    stored = {"ladri.v1:/old/seats": json.dumps(seats), "ladri.v1:name": '"Ada"'}
    items = [{"name": name, "value": value} for name, value in stored.items()]
    browser = device(storage_state={"origins": [{"origin": site, "localStorage": items}]})

    ada = visit(browser, f"{site}/old/")
    expect(ada("[name=name]")).to_have_value("Ada")
    expect(ada(".saved li").first).to_contain_text(re.compile("Against a normal bot.*as Ada", re.S))
    ada.sees(".saved li:last-child", "Not on this server")
    ada.press("Forget the game 22222222")
    ada.press(ada("dialog .main"))
    ada.press(ada(".saved a"))
    ada.sees(".status", "Your turn")
    ada.page.go_back()
    expect(ada(".saved li")).to_have_count(1)
    ada.sees(".saved li", "just now")  # which only the server's list of our games can tell

    ada.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    key = f"ladri.v1:/old/t/{table}"
    ada.page.evaluate("([k, v]) => sessionStorage.setItem(k, v)", [key, json.dumps(place)])
    ada.page.goto(f"{site}/old/t/{table}")
    ada.sees(".status", "Your turn")


@pytest.mark.slow
def test_invites_and_seat_links_work_as_people_paste_them(device, site):
    host, invite = host_table(device(), site)
    other = visit(device(), f"{invite.lower()}).")
    other.sees(".guests", "Ada")
    assert other.page.url == invite
    other.page.goto(f"{invite}%E2%80%8F/:")
    other.sees(".guests", "Ada")
    other.page.goto(f"{site}/t/NOSUCH")
    other.sees("main .warning", "no such table")
    other.press(other.page.get_by_role("link", name="New game"))
    other("[name=invite]").fill(f"Come! ladri join {invite.replace('http', 'ws')}\u200f, now")
    other.press("Go")
    other.sees(".guests", "Ada")

    host.from_menu("Move to another device")
    link = host("dialog .link").input_value()
    assert link == f"{invite}#seat={host.heard.last['joined']['token']}"
    other.page.goto(f"{link}).")
    other.sees(".chair", "You")
    assert other.page.url == invite
    host.sees(".banner", "resumed somewhere else")


@pytest.mark.slow
def test_after_the_end_come_the_seat_the_replay_and_a_rematch_with_the_same_company(device, site):
    phone = device()
    ada, invite = host_table(phone, site)
    bea = visit(device(), invite)
    bea.sit("Bea")
    spectator = visit(device(**LAPTOP), invite)
    spectator.press("Watch")
    expect(spectator(".mat")).to_have_count(2)
    assert spectator(".hand, .offered").count() == 0
    tokens = [person.heard.last["joined"]["token"] for person in (ada, bea)]
    ada.page.close()
    finish_quickly(site, invite[-8:], tokens)
    bea.press("Play here")
    bea.sees(".verdict", "and your own randomness")
    spectator.sees(".verdict", "matches the server's commitment")

    stranger = visit(device(), invite)
    stranger.sees(".move", "Move 0 of")
    expect(stranger(".hand")).to_have_count(2)
    stranger.press("Next move")
    stranger.sees(".step", "takes")
    stranger(".dock select").select_option(label="As Bea saw it")
    expect(stranger(".hand")).to_have_count(1)
    stranger.sees(".near", "Bea")
    with stranger.page.expect_download() as download:
        stranger.from_menu("Save the replay")
    assert json.loads(download.value.path().read_text())["players"] == ["Ada", "Bea"]

    bea.say("again?")
    bea.press(bea(".talk .shut"))
    bea.press("Rematch")
    bea.sees(".status", "Waiting for Ada to agree")
    ada = visit(phone, f"{site}/")
    ada.press(ada(f".saved [href$='{invite[-8:]}']"))
    ada.sees(".vote", "Bea wants a rematch")
    ada.sees(".verdict", "and your own randomness")
    ada.sees(".preview", "again?")
    ada.press("Rematch")
    for person in (ada, bea, spectator):
        expect(person("[data-stage=game] .mat")).to_have_count(2)
        assert person.page.url == ada.page.url != invite
    ada.say("again!")
    bea.press(bea(".preview"))
    expect(bea(".chat p")).to_have_text(["Bea: again?", "Ada: again!"])


@pytest.mark.slow
def test_a_friend_is_told_of_the_moves_that_a_bot_made(device, site):
    host, invite = host_table(device(), site, friends=2)
    phone = device()
    guest = visit(phone, invite)
    guest.sit("Bea")
    host.press("Start now")
    expect(guest(".loot .cards")).to_be_visible()
    guest.page.close()
    host.sees("[data-seat='1']", "away")
    if host.heard.last["state"]["offers"]:
        play_one_move(host)
    host.press("Let a bot stand in for Bea")
    host.sees(".news", "Bea's bot")
    guest = visit(phone, invite)
    guest.sees(".news", "A bot stands in for you. Your bot")


@pytest.mark.slow
def test_a_frozen_tab_wakes_to_the_game_as_it_now_stands(device, site):
    ada, invite = host_table(device(), site)
    with socket_to(site) as bea:
        state = ask(bea, "state", type="join", table=invite[-8:], name="Bea")
        if not state["offers"]:
            play_one_move(ada)
            state = hear(bea, "state")
        ada.sees(".status", "Bea to play")
        devtools = ada.page.context.new_cdp_session(ada.page)
        # Under Playwright a tab ignores a request to freeze. The debugger does stop it.
        devtools.send("Debugger.enable")
        devtools.send("Debugger.pause")
        ask(bea, "state", **first_move(state))
        ask(bea, "chat", type="chat", text="wake up")
        with ada.page.expect_websocket(timeout=5000):  # what queued up on the old one is stale
            devtools.send("Debugger.disable")
            ada.page.evaluate("document.dispatchEvent(new Event('resume'))")
        ada.sees(".status", "Your turn")
        expect(ada(".news p").filter(has_text="Bea takes")).to_have_count(1)
        expect(ada(".badge")).to_have_text("1")


@pytest.mark.slow
def test_a_move_survives_a_restart_and_a_seat_another_server_at_its_address(device, tmp_path):
    with ServerProcess(tmp_path / "db") as process:
        ada = visit(device(**LAPTOP), f"http://127.0.0.1:{process.port}/")
        ada.create("Ada", bots=1)
        ada.sees(".status", "Your turn")
        process.kill()
        ada.sees(".banner", "down")
        play_one_move(ada)
        ada.sees(".status", "Sending")
        process.start()
        ada.page.evaluate("dispatchEvent(new Event('online'))")  # cuts the back-off short
        ada.sees(".log", "You take")
        assert ada(".table").inner_text().count("The cards are dealt") == 1

        process.kill()
        other = ServerProcess(tmp_path / "other")
        other.port = process.port
        with other:
            ada.sees("main .warning", "no such table")
        process.start()
        ada.press("Return to your seat as Ada")
        ada.sees(".status", "Your turn")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("person", "screen", "checked"),
    [
        (Person, {"reduced_motion": "no-preference"}, "your own randomness"),
        (Typist, {**LAPTOP, "locale": "it-IT", "color_scheme": "dark"}, "il tuo contributo"),
    ],
    ids=["by touch", "by keyboard"],
)
def test_a_whole_game_ends_with_every_safe_open_and_the_deal_checked(
    device, site, person, screen, checked
):
    ada = visit(device(**screen), f"{site}/", person)
    ada.create("Ada", bots=1)
    bot, step, meant = BuiltInBot("normal", seed=1), -1, []
    while not (state := ada.heard.state(step))["result"]:
        step, cards = state["step"], ada.heard.last["joined"]["cards"]
        meant.append(bot(state, cards))
        ada.play(meant[-1], 0, cards)
    expect(ada(".winner").first).to_be_visible()
    scores = [int(re.match(r"\d+", each)[0]) for each in ada(".score").all_inner_texts()]
    assert scores == sorted(state["result"]["scores"], reverse=True)
    assert ada(".card.back:not(.flight *)").count() == 0
    ada.sees(".verdict", checked)
    with socket_to(site) as socket:
        replay = ask(socket, "replay", type="get_replay", table=ada.page.url[-8:])["replay"]
    assert [move["action"] for move in replay["moves"] if move["seat"] == 0] == meant
