import subprocess
import sys

import pytest

from client_cli import Invite
from client_cli.invite import command_line, command_with_invite, private_link, secret_in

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
        f"{URL}:",
        f"[{URL}]",
        f"*{URL}*",
        f"_{URL}_",
        f"{URL}/).",
        f"{URL}…",
        f"{URL}🙂",
        f"{URL}%29%E2%80%8F",
        f"\u200f\u2066{URL}\u2069\u200e.",
        "ws://exam\u00adple.org:7171/t/K7MQ\u20602XPD",
        f"{URL}#seat=secret",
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


@pytest.mark.parametrize("token", ["a" * 40 + "-", "_b" * 20 + "_", "c/+=é #" * 5])
@pytest.mark.parametrize("pasted", ["{}", "({}).", "\u200e{}\u200e:"])
def test_a_seat_link_gives_its_token_back_and_keeps_it_out_of_the_address(token, pasted):
    link = pasted.format(private_link(Invite.parse(URL), "seat", token))
    assert (secret_in(link, "seat"), str(Invite.parse(link))) == (token, URL)
    assert secret_in(URL, "seat") is secret_in(link, "key") is None


def test_a_printed_command_has_no_quotes_but_those_that_cmd_exe_knows():
    assert command_with_invite("join", Invite.parse(URL), None) == f"ladri join {URL}"
    assert command_with_invite("join", Invite("wss://[::1]:1", "A"), "my ca.pem") == (
        'ladri join "wss://[::1]:1/t/A" --ca "my ca.pem"'
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs a Unix shell")
def test_a_shell_gets_from_a_printed_command_just_what_was_meant():
    def through_shell(command):
        script = f"ladri() {{ printf '%s\\n' \"$@\"; }}; {command}"
        return subprocess.check_output(["sh", "-c", script], text=True).splitlines()

    names = ["Anna Maria", "D'Artagnan", '$HOME "x"', "a&b;c"]
    assert through_shell(command_line("ladri", *names)) == names
    odd = Invite('ws://example.org/$(echo)"`echo`', "A")
    assert through_shell(command_with_invite("join", odd, None))[1] == (
        "ws://example.org/%24(echo)%22%60echo%60/t/A"
    )
