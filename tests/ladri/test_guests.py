"""The tables of `ladri bot --stay`, and guests who hold them."""

import asyncio
import json
from contextlib import AsyncExitStack
from functools import partial
from hashlib import sha256

import pytest

from client_cli.stored import state_folder
from ladri import Connection, Invite, Refused, make_action
from ladri.online import guests
from ladri.online.playing import BotFailed, OnlineBot, next_state
from ladri.online.staying import Stay, stay_on_server
from ladri.strategies.running import BuiltInStrategy
from server.game.deck_file import custom
from tests.ladri.test_bot import home  # noqa: F401

ROBIN = OnlineBot("normal", partial(BuiltInStrategy, "normal"), "Robin", None)


@pytest.fixture
async def stack(start_server):  # asked for only so that the clients go before the servers do
    async with AsyncExitStack() as opened:
        yield opened


@pytest.fixture
def staying(stack):
    def start(server, tables, deck=None, password=None):
        stay = Stay(2, tables, deck, password)
        task = asyncio.create_task(stay_on_server(ROBIN, Invite.parse(server.url), stay))
        stack.push_async_callback(asyncio.wait, [task])
        stack.callback(task.cancel)

    return start


@pytest.fixture
def sit(stack):
    async def at_the_open_table(server, name, **password):
        while True:
            listed = await Connection.ask(server.url, {"type": "list_tables", **password})
            for table in listed["tables"]:
                if table["phase"] == "lobby":
                    invite = Invite(server.url, table["table"])
                    return await stack.enter_async_context(await Connection.join(invite, name))
            await asyncio.sleep(0.05)

    return at_the_open_table


async def moves(table):
    while not (state := await next_state(table))["offers"]:
        pass
    await table.act(state["step"], make_action(state["offers"][0]))
    await next_state(table)


async def bot_leaves(table):
    while not table.roster["players"][0]["left"]:
        await anext(table)


async def test_it_leaves_a_game_in_which_nobody_else_moves(start_timed, clock, staying, sit):
    staying(server := await start_timed(), tables=1)
    idler, timeouts = await sit(server, "Idler"), 0
    while timeouts < 2:
        state = await next_state(idler)
        timeouts += any(event["kind"] == "timed_out" for event in state["events"])
        if state["offers"] and timeouts < 2:
            assert not idler.roster["players"][0]["left"]
            clock.advance(61)
    await bot_leaves(idler)
    await moves(await sit(server, "Anna"))


async def test_a_guest_who_has_yet_to_move_gets_no_second_table(server, staying, sit):
    staying(server, tables=2)
    await sit(server, "Idler")
    with pytest.raises(Refused) as refused:
        await sit(server, "Idler")
    assert refused.value.error["reason"] == "game_waiting"
    await moves(await sit(server, "Anna"))


async def test_when_full_it_gives_up_one_guests_extra_game_and_no_other(server, staying, sit):
    staying(server, tables=3)
    anna = await sit(server, "Anna")
    await moves(first := await sit(server, "Greedy"))
    await bot_leaves(await sit(server, "Greedy"))
    await sit(server, "Bruno")
    assert not any(table.roster["players"][0]["left"] for table in (anna, first))


async def test_idlers_count_as_one_whatever_their_names(server, staying, sit, monkeypatch):
    monkeypatch.setattr(guests, "_FIRST_MOVE_SECONDS", 0.5)
    staying(server, tables=3)
    await moves(anna := await sit(server, "Anna"))
    for name in ("Idler 1", "Idler 2", "Bruno"):
        await sit(server, name)
    assert not anna.roster["players"][0]["left"]


async def test_it_opens_tables_with_its_own_deck_at_a_club(start_server, staying, sit):
    server = await start_server(password="sesame")
    staying(server, tables=1, deck=custom("[rules]\nabilities = 1"), password="sesame")
    table = await sit(server, "Anna", password="sesame")
    assert (table.roster["deck"], table.roster["house_rules"]["abilities"]) == ("custom", 1)


async def test_it_sends_no_password_to_a_server_that_asks_for_none(
    server, staying, sit, monkeypatch
):
    sent, create = [], server.handlers.create
    monkeypatch.setattr(server.handlers, "create", lambda *call: sent.append(call) or create(*call))
    staying(server, tables=1, password="my club's")
    await sit(server, "Anna")
    assert "password" not in sent[0][1]


async def test_a_deck_that_is_too_long_to_send_is_named_as_such(server, monkeypatch):
    monkeypatch.setattr("client_cli.connection._CREATE_OVERHEAD", 16_000)
    stay = Stay(2, 1, custom("[rules]\nabilities = 1"), None)
    with pytest.raises(BotFailed, match="too long"):
        await asyncio.wait_for(stay_on_server(ROBIN, Invite.parse(server.url), stay), 10)


async def test_it_plays_on_in_a_seat_that_release_1_1_0_kept(server, staying, stack):
    async with await Connection.create(server.url, "Robin", 2, program=True) as old:
        anna = await stack.enter_async_context(await Connection.join(old.invite, "Anna"))
    folder = state_folder("bots") / sha256(f"'{server.url} Robin'".encode()).hexdigest()[:16]
    folder.mkdir()
    seat = {"format": "ladri-bot-seat", "version": 1, "table": old.invite.code, "token": old.token}
    (folder / "0123456789abcdef.json").write_text(json.dumps(seat))
    staying(server, tables=2)
    for _ in range(2):
        await moves(anna)
    assert anna.roster["players"][0]["player"]
    assert not list(folder.iterdir())
