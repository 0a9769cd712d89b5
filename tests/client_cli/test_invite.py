import pytest

from client_cli import Invite

URL = "ws://example.org:7171/t/K7MQ2XPD"


@pytest.mark.parametrize(
    "pasted",
    [
        URL,
        f"  {URL}\r\n",
        f'"{URL}"',
        f"“{URL}”",
        f"<{URL}>",
        f"`{URL}`",
        f"({URL}).",
        f"\ufeff{URL}\u200b",
        f"{URL}/",
        f"{URL}?utm_source=chat#top",
        f"ladri join {URL}",
        f"$ ladri join '{URL}'",
        f"ladri join {URL} --name Anna",
        "http://example.org:7171/t/K7MQ2XPD",
        "WS://example.org:7171/T/k7mq2xpd",
        "example.org:7171/t/K7MQ2XPD",
        "ws://example.org:7171/t/K7MQ-2XPD",
        "ws://example.org:7171/t/K7MQ 2XPD",
        "ws://example.org:7171/t/K7MQ%202XPD",
        "ws://example.org:7171/t/K7M\nQ2XPD",
    ],
)
def test_an_invite_is_read_as_people_paste_it(pasted):
    assert str(Invite.parse(pasted)) == URL


@pytest.mark.parametrize(
    ("text", "server", "code"),
    [
        ("https://example.org/games/ladri/t/abc", "wss://example.org/games/ladri", "ABC"),
        ("wss://example.org/t/x/t/abc", "wss://example.org/t/x", "ABC"),
        ("example.org/games/ladri/", "wss://example.org/games/ladri", ""),
        ("[::1]:7171/t/abc", "ws://[::1]:7171", "ABC"),
        ("localhost:7171", "ws://localhost:7171", ""),
    ],
)
def test_the_prefix_and_the_scheme_are_kept(text, server, code):
    assert Invite.parse(text) == Invite(server, code)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ws://",
        "/t/K7MQ2XPD",
        "ftp://example.org/t/ABC",
        "ws://example.org:port/t/ABC",
        "ws://example.org:99999/t/ABC",
        "ws://[::1/t/ABC",
        "ws://a..b/t/ABC",
        "ws://example.org/\x1b[2J/t/ABC",
        "ws://example.org/t/%1b[2J",
    ],
)
def test_what_is_no_invite_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="looks like ws://"):
        Invite.parse(text)


def test_an_invite_gives_a_browser_link_and_other_tables_on_its_server():
    invite = Invite.parse("wss://example.org/games/t/ABC")
    assert invite.link == "https://example.org/games/t/ABC"
    assert str(invite.at("XYZ")) == "wss://example.org/games/t/XYZ"
    assert str(invite.at("")) == "wss://example.org/games/"
