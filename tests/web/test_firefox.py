"""The page's main path in a second browser."""

import pytest

from tests.web.firefox import firefox


@pytest.mark.slow
def test_a_game_is_begun_played_resumed_ended_checked_and_listed(site, tmp_path):
    with firefox(tmp_path) as ada:
        ada.open(f"{site}/")
        ada.type("[name=name]", "Ada")
        ada.press(".option", "The quick game")
        ada.press(".option", "Friends")
        ada.press("button", "Open the table")
        ada.sees(".qr svg")
        ada.press(".option", "Random")
        ada.sees(".status", "Your turn")
        ada.press(".offered[data-thing^='loot/']")
        ada.press(".confirm")
        ada.press(".bar [name=log]")
        ada.sees(".log", "You take")

        ada.open(f"{site}/")
        ada.press(".saved a", "The quick game")
        ada.press(".table [name=menu]")
        ada.press("button", "End the game early")
        ada.press("button", "End and score")
        ada.sees(".verdict", "your own randomness")
        ada.press("button", "Replay")
        ada.sees(".move", "Move 0 of")
        ada.open(f"{site}/")
        ada.press("button", "Play again")
        ada.sees("[data-stage=game]")
        assert not ada.errors
