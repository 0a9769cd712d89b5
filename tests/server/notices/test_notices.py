"""Nothing here contacts a real push service: their endpoints are only ever checked as text."""

import asyncio
import re

import pytest
from aiohttp import web

from protocol.errors import Refused
from protocol.words import LANGUAGES
from server.notices import sender, web_push
from server.notices.sender import Notices
from server.store.factory import open_store
from server.store.subscriptions import Subscription
from tests.push_service import Browser, push_service
from tests.wire import advance, in_turn, keyed_game


@pytest.fixture
async def service(monkeypatch):
    async with push_service(monkeypatch) as running:
        yield running


@pytest.fixture
async def store(tmp_path):
    opened = await open_store(tmp_path / "db")
    yield opened
    await opened.close()


@pytest.fixture
async def notices(service, store, clock):
    started = Notices(store, clock)
    yield started
    await started.close()


@pytest.fixture
async def anna(store):
    return await store.players.add(b"anna", 0)


@pytest.fixture
def subscribe(service, notices, anna):
    async def subscribed(language="en"):
        browser = service.browser()
        await notices.subscribe(anna, **browser.subscription, language=language, site="ladri.test")
        return browser

    return subscribed


async def send(notices, player, code="CODE"):
    """Returns once the notice has been sent or dropped."""
    notices.send(player.id, "turn", code, ["Bruno"])
    await asyncio.gather(*notices._under_way)


async def test_each_browser_can_read_its_notice_in_its_own_language(notices, anna, subscribe):
    english, italian = await subscribe("en"), await subscribe("it")
    notices.send(anna.id, "turn", "CODE", ["{rivals}", "Niccolò"])
    body = "It is your move against {rivals}, Niccolò."
    assert await english.notice() == {"title": "Your turn", "body": body, "table": "CODE"}
    assert (await italian.notice())["title"] == "Tocca a te"


def test_every_kind_of_notice_has_words_in_every_language():
    kinds = set(sender.Kind.__args__)
    assert {tag: set(words) for tag, words in sender._WORDS.items()} == dict.fromkeys(
        LANGUAGES, kinds
    )


async def test_a_push_keeps_to_the_services_limits(service, notices, anna, subscribe, clock):
    browser, pushes = await subscribe(), []
    for code, hours in [("FIRST", 0), ("FIRST", 1), ("OTHER", 6)]:
        clock.advance(hours * 3600)
        notices.send(anna.id, "clock", code, ["\U0001f98a" * 20] * 3)
        pushes.append(push := await browser.pushes.get())
        headers = push.request.headers
        assert (push.key, len(push.body) < 2048) == (await notices.public_key(), True)
        assert (push.claims["aud"], push.claims["sub"]) == (service.origin, "https://ladri.test")
        assert 3600 < push.claims["exp"] - clock.wall() < 24 * 3600
        assert (headers["Content-Encoding"], headers["TTL"]) == ("aes128gcm", "604800")
        assert re.fullmatch(r"[\w-]{32}", headers["Topic"])
        assert code not in str(headers)
    for header in ("Topic", "Authorization"):
        first, second, third = (push.request.headers[header] for push in pushes)
        assert first == second != third


@pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (403, True), (307, True)])
async def test_only_a_subscription_that_is_gone_is_deleted_and_no_redirect_is_followed(
    service, store, notices, anna, subscribe, status, kept, caplog
):
    browser = await subscribe()
    browser.answers.append(web.Response(status=status, headers={"Location": "/elsewhere"}))
    await send(notices, anna)
    assert (len(service.paths), bool(await store.subscriptions.of(anna.id))) == (1, kept)
    assert (f"answered {status}" in caplog.text, "token" in caplog.text) == (kept, False)


async def test_a_busy_service_is_tried_again_when_it_says_and_then_left(
    notices, anna, subscribe, clock
):
    browser = await subscribe()
    browser.answers += [web.Response(status=n, headers={"Retry-After": "90"}) for n in (429, 503)]
    browser.answers.append(web.Response(status=500))
    sending = asyncio.create_task(send(notices, anna))
    for _ in range(2):
        while not clock.timers:
            await asyncio.sleep(0.01)
        assert clock.timers[0].at - clock.now() == 90
        clock.advance(90)
    await sending
    assert browser.pushes.qsize() == 3


async def test_a_silent_service_holds_up_neither_another_browser_nor_the_servers_stop(
    notices, anna, subscribe, monkeypatch
):
    monkeypatch.setattr(sender, "_MAX_UNDER_WAY", 2)
    monkeypatch.setattr(sender, "_CLOSE_TIMEOUT", 0)
    silent, other = await subscribe(), await subscribe()
    silent.answers += [asyncio.Future() for _ in range(3)]
    for code in "ABC":
        notices.send(anna.id, "turn", code, ["Bruno"])
    assert {(await other.notice())["table"] for _ in range(2)} == {"A", "B"}
    assert len(notices._under_way) == 2
    await notices.close()
    assert not notices._under_way


async def test_a_service_with_a_certificate_that_nobody_trusts_is_sent_nothing(
    monkeypatch, store, clock, anna
):
    system = web_push._trusted
    async with push_service(monkeypatch) as service:
        monkeypatch.setattr(web_push, "_trusted", system)
        notices = Notices(store, clock)
        await notices.subscribe(anna, **service.browser().subscription, language="en", site="x")
        await send(notices, anna)
        await notices.close()
    assert service.paths == []


def subscription(url, **changes):
    return Subscription(**Browser(url).subscription | changes, language="en", site="ladri.test")


def test_only_https_on_the_browsers_own_services_is_accepted():
    for url in [
        "https://fcm.googleapis.com/fcm/send/a:b-c",
        "https://updates.push.services.mozilla.com/wpush/v2/a_b",
        "https://web.push.apple.com/a",
        "https://wns2-par02p.notify.windows.com/w/?token=a%2b",
    ]:
        web_push.check(subscription(url))
    for url in [
        "http://fcm.googleapis.com/a",
        "https://127.0.0.1/a",
        "https://localhost/https://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com@example.invalid/a",
        "https://fcm.googleapis.com.example.invalid/a",
        "https://example.invalid\\.push.apple.com/a",
        "https://example.invalid#.push.apple.com/a",
        "https://notpush.apple.com/a",
        "https://web.push.apple.com/a\r\nHost: b",
        "https://web.push.apple.com/a\n",
    ]:
        with pytest.raises(Refused, match="push service"):
            web_push.check(subscription(url))


@pytest.mark.parametrize("keys", [{"auth": "AAAA"}, {"auth": "è"}, {"p256dh": "B" + "A" * 86}])
def test_keys_that_could_encrypt_nothing_are_refused(keys):
    with pytest.raises(Refused, match="not a subscription's keys"):
        web_push.check(subscription("https://web.push.apple.com/a", **keys))


async def test_a_player_who_has_gone_hears_of_their_turn_signed_by_the_servers_lasting_key(
    service, start_server, clients, postgres
):
    db, keys, browser = postgres.new_database(), ["a" * 32, "b" * 32], service.browser()
    one, two = [await start_server(db=db) for _ in range(2)]
    mover, away = in_turn(await keyed_game(one, clients, *keys, clock_seconds=86_400))
    seat, page = away.state["seat"], await clients.connect(two)
    push_key = (await page.expect("hello"))["push_key"]
    await page.ask("subscribe", "done", key=keys[seat], language="it-IT", **browser.subscription)
    await away.close()
    await mover.see(seat, connected=False)
    while mover.state["offers"]:
        await advance([mover])
    push = await browser.pushes.get()
    assert (push.notice["title"], push.notice["table"]) == ("Tocca a te", mover.table)
    assert (push.key, push.claims["sub"]) == (push_key, "https://127.0.0.1")
