import sys

import pytest

from client_cli import Invite
from client_cli.players import player_at
from client_cli.stored import Unreadable
from tests.client_cli.people import own_home  # noqa: F401


def at(address, profile=""):
    return player_at(Invite.parse(address), profile)


def test_one_server_has_one_key_however_its_address_is_spelt():
    spellings = ["wss://example.org/ladri", "HTTPS://Example.ORG:443/ladri/t/ABCD2345#seat=x"]
    assert len({at(address).key for address in spellings}) == 1


def test_no_other_scheme_port_path_or_profile_gets_that_key():
    others = ["ws://example.org", "wss://example.org:8443", "wss://example.org/other"]
    players = [at("wss://example.org"), at("wss://example.org", "bot"), *map(at, others)]
    assert len({player.key for player in players}) == len(players)


@pytest.mark.skipif(sys.platform == "win32", reason="a Windows profile is private by its ACL")
def test_only_its_owner_can_read_a_key():
    assert at("wss://example.org").path.stat().st_mode & 0o777 == 0o600


def test_a_change_in_one_window_keeps_the_change_made_in_another():
    one, other = at("wss://example.org"), at("wss://example.org")
    with one.changing():
        one.muted.append("pest")
    with other.changing():
        other.password = "sesame"
    saved = at("wss://example.org")
    assert (saved.muted, saved.password) == (["pest"], "sesame")


def test_a_file_that_was_copied_and_saved_by_an_editor_gives_the_same_key():
    player = at("wss://example.org")
    player.path.with_name("copy.json").write_text(player.path.read_text(), "utf-16")
    player.path.unlink()
    assert at("wss://example.org") == player


def test_a_damaged_key_is_reported_and_never_replaced():
    path = at("wss://example.org").path
    path.write_text(damaged := path.read_text()[:-5])
    with pytest.raises(Unreadable, match="is damaged"):
        at("wss://example.org")
    assert path.read_text() == damaged
