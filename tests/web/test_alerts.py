"""Turn notices, as far as they go in the browser. No push service is ever contacted."""

import json

import pytest
from playwright.sync_api import expect

from tests.web.script import CODE, HELLO, PATH, TOKEN, Script, game_where, offering, roster
from tests.web.served import ask, first_move, host_table, socket_to

pytestmark = pytest.mark.slow

ENDPOINT = "https://push.invalid/1"
# A real subscription would have the browser register with its maker's service.
FAKE_SERVICE = f"""{{
  const subscription = {{
    endpoint: "{ENDPOINT}",
    toJSON: () => ({{ keys: {{ p256dh: "public", auth: "secret" }} }}),
    unsubscribe: async () => true,
  }};
  PushManager.prototype.getSubscription = async () => subscription;
  PushManager.prototype.subscribe = async (options) => {{
    window.subscribedWith = options.applicationServerKey;
    return subscription;
  }};
}}"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ title, body, data }) => ({ title, body, ...data }))"""


@pytest.fixture
def phone(device, monkeypatch):
    monkeypatch.setitem(HELLO, "push_key", "a2V5")
    context = device(permissions=["notifications"])
    context.add_init_script(FAKE_SERVICE)
    return context


def sit(script, clock_seconds):
    game = game_where(offering("take"))
    assert script.hear()["type"] == "resume"
    script.admit(game, company=roster(clock_seconds=clock_seconds))


def accept(phone, site):
    script = Script(phone, site, f"{PATH}#seat={TOKEN}")
    sit(script, 86_400)
    script.press("Notify me")
    request = script.hear()
    script.send({"type": "done", "request": "subscribe"})
    return script, request


def wait_for(script, find):
    for _ in range(2000):
        if found := find():
            return found
        script.page.wait_for_timeout(10)
    raise AssertionError("it never came")


def test_notices_are_offered_once_at_a_slow_table_and_follow_the_language(phone, site):
    live = Script(phone, site, f"{PATH}#seat={TOKEN}")
    sit(live, 60)
    expect(live(".banner")).to_have_count(0)
    live.page.close()

    script, request = accept(phone, site)
    wanted = {"type": "subscribe", "endpoint": ENDPOINT, "p256dh": "public", "auth": "secret"}
    assert request.items() >= {**wanted, "language": "en"}.items()
    assert script.page.evaluate("subscribedWith") == "a2V5"
    script.sees(".banners", "also when this page is closed")

    with script.page.expect_navigation():
        script.from_menu("Italiano")
    sit(script, 86_400)
    assert script.hear().items() >= {**wanted, "language": "it", "key": request["key"]}.items()
    expect(script(".banner")).to_have_count(0)
    script.from_menu("Una notifica")
    assert script.hear().items() >= {"type": "unsubscribe", "endpoint": ENDPOINT}.items()


def test_a_pushed_notice_is_shown_with_the_page_closed_and_a_tap_opens_its_game(phone, site):
    script, _ = accept(phone, site)
    script.page.goto(f"{site}/games/ladri/rules")
    devtools, registrations = phone.new_cdp_session(script.page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", registrations.append)
    devtools.send("ServiceWorker.enable")
    (registration,) = wait_for(
        script, lambda: [r for e in registrations for r in e["registrations"]]
    )
    assert registration["scopeURL"] == f"{site}/games/ladri/"

    notice = {"title": "Your turn", "body": "Against <b>Bea</b>", "table": CODE}
    push = {"origin": site, "registrationId": registration["registrationId"]}

    def deliver():
        """On a loaded machine a delivery can be lost. A repeat replaces the notice before it."""
        devtools.send("ServiceWorker.deliverPushMessage", {**push, "data": json.dumps(notice)})
        script.page.wait_for_timeout(500)
        return script.page.evaluate(SHOWN)

    assert wait_for(script, deliver) == [notice]

    # Only a real tap lets a worker open a window, so the test sees which it would open.
    tap = """async () => {
      const [notification] = await registration.getNotifications();
      const opened = new Promise((resolve) => { clients.openWindow = resolve; });
      const event = new NotificationEvent("notificationclick", { notification });
      dispatchEvent(Object.assign(event, { waitUntil() {} }));
      return opened;
    }"""
    assert phone.service_workers[0].evaluate(tap) == site + PATH


def test_chromium_finds_the_page_fit_for_a_home_screen(phone, site):
    script = Script(phone, site)
    manifest = phone.new_cdp_session(script.page).send("Page.getAppManifest")
    assert not manifest["errors"]
    assert manifest["manifest"]["startUrl"] == f"{site}/games/ladri/"
    icons = [phone.request.get(icon["url"]) for icon in manifest["manifest"]["icons"]]
    assert [icon.headers["content-type"] for icon in icons] == ["image/png"] * 2


def test_where_the_server_will_not_push_a_hidden_tab_still_notifies(phone, site):
    ada, invite = host_table(phone, site)
    ada.from_menu("A notification")
    ada.sees(".notice", "only while this page is open")
    assert ada.heard.last["error"]["code"] == "not_allowed"  # the endpoint is no real service's
    ada.page.evaluate("void Object.defineProperty(document, 'hidden', { value: true })")
    with socket_to(site) as bea:
        state = ask(bea, "state", type="join", table=invite[-8:], name="Bea")
        if state["offers"]:
            ask(bea, "state", **first_move(state))
        shown = wait_for(ada, lambda: ada.page.evaluate(SHOWN))
    assert shown == [{"title": "ladri", "body": "Your turn", "table": invite[-8:]}]
