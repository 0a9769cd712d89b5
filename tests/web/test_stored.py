"""What a browser stored under an earlier release still opens, whole."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.script import CODE, HELLO, Script, game_where, offering, roster

RECORDED = sorted(Path(__file__).parents[1].glob("releases/*/browser.json"))
FILL = """if (location.host) for (const [storage, items] of Object.entries(%s)) {
  for (const [key, value] of Object.entries(items)) window[storage][key] ??= JSON.stringify(value);
}"""


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda path: path.parent.name)
def test_the_key_password_name_seat_and_preferences_are_all_used(
    device, site, recorded, monkeypatch
):
    text = recorded.read_text("utf-8")
    kept = {key.split("/")[-1]: value for key, value in json.loads(text)["localStorage"].items()}
    monkeypatch.setitem(HELLO, "password", True)
    context = device()
    context.add_init_script(FILL % text)

    script = Script(context, site, "/games/ladri/")
    assert script.hear().items() >= {"key": kept["key"], "language": "it"}.items()
    assert script.hear()["password"] == kept["password"]
    expect(script("[name=name]")).to_have_value("Niccolò")

    script.page.goto(f"{site}/games/ladri/t/{CODE}")
    assert script.hear().items() >= {"type": "resume", "token": kept["seats"][0]["token"]}.items()
    company = roster(changes={0: {"name": "Niccolò"}, 1: {"relinked": 1}}, first=1)
    script.admit(game_where(offering("take")), company=company)
    script.send({"type": "chat", "key": "1", "text": "Muted", **company["players"][1]})
    script.press(script(".bar [name=menu]"))
    expect(script.page.get_by_role("switch", name="suono")).to_be_checked()
    expect(script(".hint, .badge, .banner")).to_have_count(0)
    seats = script.page.evaluate("JSON.parse(localStorage['ladri.v1:/games/ladri/seats'])")
    assert seats == kept["seats"]
