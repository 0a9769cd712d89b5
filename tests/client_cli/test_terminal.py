"""The real program in a pseudo-terminal."""

import re

import pytest

from client_cli import Connection
from client_cli.seats import saved_seats
from tests.client_cli.people import (  # noqa: F401
    RINGS,
    Window,
    ladri,
    move,
    next_of,
    own_home,
    seed_where_first_is,
)


@pytest.fixture
async def anna(start_server):
    """The host of a table for two, at which her guest will play first."""
    server = await start_server(deck=RINGS, seed=seed_where_first_is(1))
    async with await Connection.create(server.url, "Anna", 2, clock_seconds=600) as connection:
        yield connection


def join(anna, *flags, **window):
    return Window("join", f" '{anna.invite.link}' ", "--name", "Bruno", *flags, **window)


async def take_turn(window, round_, keys):
    await window.until(
        lambda: f"Round {round_} " in window.text and "Your move" in window.last_line
    )
    window.press(keys)


async def test_being_robbed_and_rekeying_with_chat_in_the_middle_of_a_line(anna):
    with join(anna) as window:
        await take_turn(window, 1, "upgrade 1 red\r")
        await move(anna, "train", colour="red")
        await take_turn(window, 2, "upgrade 1 gr")
        await window.asked("> upgrade 1 gr")
        await anna.send({"type": "chat", "text": "[bold]hurry[/bold] 早く"})
        await window.until("<Anna> [bold]hurry[/bold] 早く")
        await window.asked("> upgrade 1 gr")
        assert re.match(r"\[(10:00|9:\d\d)\] Your move", window.last_line)
        window.press("een\r")
        await move(anna, "train", colour="green")
        await take_turn(window, 3, "tak\t")
        await window.asked("> take")
        window.press("ring\r")
        await move(anna, "take")
        await take_turn(window, 4, "stash ring\r")
        await window.asked("Waiting for Anna")
        rung = window.raw.count(b"\a")
        await move(anna, "rob", cubes=["red", "green"])
        await window.asked("new secret combination for your safe 1")
        assert (
            "Anna dials red green, and your safe 1 swings open! Anna steals a Ring" in window.text
        )
        assert "1) R (as now)" in window.text
        assert window.raw.count(b"\a") == rung + 1
        window.press("yellow\r")
        await window.until("You set safe 1 to yellow.")
        await window.asked("Your move")
        window.press("\x03")
        assert await window.status() == 0
        assert window.last_line == "Your seat is kept. To come back, run: ladri resume"
    assert len(saved_seats()[0]) == 1


async def test_a_theft_in_italian_without_colour_or_unicode(anna):
    with join(anna, LANGUAGE="it", NO_COLOR="1", PYTHONIOENCODING="ascii") as window:
        mine = ["allena rosso", "al v", "prendi anello", "\x1b[A", "\x1b[A", "\x1b[A"]
        hers = [("upgrade", {"colour": "red"}), ("upgrade", {"safe": 0, "colour": "green"})]
        hers += [("take", {})] * 2 + [("stash", {})] * 2
        for round_, (keys, (kind, fields)) in enumerate(zip(mine, hers, strict=True), 1):
            await window.until(f"Giro {round_} ")
            await window.asked("Tocca a te (")
            window.press(keys + "\r")
            await move(anna, kind, **fields)
        await window.until("??  ? ?")
        await window.asked("Tocca a te (")
        window.press("ruba anna 1 rosso verde\r")
        await window.asked("Resta una carta dentro la cassaforte 1 di Anna. Continui?")
        assert "Rubi un Anello (4)" in window.text
        window.press("2\r")
        await move(anna, "rekey")
        await window.until("Anna reimposta in segreto")
    assert window.raw.isascii()
    assert not re.search(rb"\x1b\[[\d;]*\b([349]\d|10\d)\b[\d;]*m", window.raw)


@pytest.mark.parametrize("flags", [[], ["--plain"]])
async def test_typing_ahead_answers_no_unseen_question(anna, flags):
    with join(anna, *flags, rows=60) as window:
        window.press("1\r")  # before the program has even started
        await window.until("nothing was sent")
        await window.until("Your move")
        window.press("2\r1\r")
        await window.until(lambda: window.text.count("nothing was sent") == 2)
        await window.until("which safe?")
        assert "which secret cube" not in window.text
        window.press("train red\r")
        await window.until("Waiting for Anna")
        if not flags:
            window.press("1")
            await window.asked("> 1")
            await move(anna, "take")
            await window.asked("Your move")
            window.press("\r")
            await window.until(lambda: window.text.count("nothing was sent") == 3)
        window.press("quit\r")
        assert await window.status() == 0
    state = await next_of(
        anna, "state", lambda state: state["view"]["players"][1]["abilities"]["red"]
    )
    assert state["view"]["players"][1]["hand"] == 2


async def test_the_table_waits_rather_than_push_a_rivals_move_off_a_small_screen(anna):
    with join(anna, columns=40, rows=12) as window:
        await window.asked("Press Enter")
        window.press("\r")
        await window.until("Your move")
        window.press("take ring\r")
        await move(anna, "train", colour="red")
        await window.asked("Press Enter")
        assert "Anna pays 1 and trains red to 1." in window.text


async def test_play_offers_both_games_at_a_terminal_and_plays_the_drafts_at_a_pipe():
    with Window("play", "--bots", "1", "--bot-delay", "0", rows=50) as window:
        await window.asked("Which game?")
        assert re.search(
            r"1\) The quick game.*rounds.*2\) The full game.*rounds", window.text, re.S
        )
        window.press("1\r")
        await window.asked("Your move")
        assert "House rules, not in the draft" in window.text
    _, piped = await ladri("play")
    assert piped.startswith("The full game.\n")


async def test_a_password_is_not_shown_as_it_is_typed_and_a_wrong_one_is_asked_again(start_server):
    server = await start_server(password="sesame")
    with Window("host", "--server", server.url) as window:
        await window.asked("Password:")
        window.press("barley\r")
        await window.until(lambda: window.text.count("Password:") == 2)
        window.press("sesame\r")
        await window.asked("Waiting for 3 more")
    assert b"sesame" not in window.raw
