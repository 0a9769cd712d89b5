"""Guesses, the password, and the language of errors."""

from ipaddress import ip_network

import pytest

from protocol.errors import refusal
from server.words import translate
from tests.wire import keyed_game

ANNA, BRUNO, STRANGER = "a" * 32, "b" * 32, "s" * 32
NOWHERE = "ZZZZZZZZ"


@pytest.fixture
def start(start_timed):
    proxies = (ip_network("127.0.0.0/8"),)
    return lambda **more: start_timed(guesses_per_minute=1, trusted_proxies=proxies, **more)


@pytest.fixture
def pupil(clients):
    """All of these share one address."""
    school = {"X-Forwarded-For": "203.0.113.1"}
    return lambda server: clients.connect(server, additional_headers=school)


@pytest.mark.parametrize("type_", ["resume", "rematch", "decline"])
async def test_a_wrong_key_is_a_guess(start, clients, pupil, type_):
    server = await start()
    anna, _ = await keyed_game(server, clients, ANNA, BRUNO)
    guesser = await pupil(server)
    assert await guesser.refused(type_, table=anna.table, key=STRANGER) == "bad_token"
    assert await guesser.refused("peek", table=anna.table) == "rate_limited"


async def test_a_newcomers_empty_list_is_no_guess(start, clients, pupil):
    server = await start()
    host, newcomer = await clients.create(server), await pupil(server)
    for _ in range(3):
        assert (await newcomer.ask("list_games", "games", key=STRANGER))["games"] == []
    await newcomer.ask("join", "joined", table=host.table, name="N", key=STRANGER)


async def test_with_no_guesses_left_a_key_opens_its_own_tables_only(start, clients, pupil):
    server = await start()
    anna, _ = await keyed_game(server, clients, ANNA, BRUNO)
    others, client = await clients.create(server), await pupil(server)
    await client.refused("peek", table=NOWHERE)
    for table in (others.table, NOWHERE):
        for type_ in ("resume", "rematch", "decline", "peek"):
            assert await client.refused(type_, table=table, key=ANNA) == "rate_limited", type_
        assert await client.refused("join", table=table, name="A", key=ANNA) == "rate_limited"
    await client.ask("resume", "state", table=anna.table, key=ANNA)
    await client.ask("resign", "state")
    again = await pupil(server)
    state = await again.ask("join", "state", table=anna.table, name="B", key=BRUNO, language="it")
    assert state["seat"] == 1 and state["events"][0]["text"]
    rematch = await (await pupil(server)).ask("rematch", "rematch", table=anna.table, key=ANNA)
    await again.ask("decline", "done", table=rematch["table"], key=BRUNO)


async def test_a_password_guards_new_tables_and_the_list_but_not_invites(start, clients):
    server = await start(password="perch\u00e9 no")
    client = await clients.connect(server)
    assert (await client.receive())["password"]
    for given in ({}, {"password": ""}, {"password": "perche no"}):
        assert await client.refused("create", name="A", seats=2, **given) == "bad_password"
        assert await client.refused("list_tables", **given) == "bad_password"
    await client.ask("list_tables", "tables", password="perche\u0301 no ")
    await clients.join(server, await clients.create(server, password="perch\u00e9 no"))
    assert "perch" not in repr(server.settings)


async def test_a_wrong_password_is_a_guess_and_a_missing_one_is_not(start, pupil, clock):
    client = await pupil(await start(password="right"))
    for given in ({}, {}, {"password": "wrong"}):
        assert await client.refused("list_tables", **given) == "bad_password"
    assert await client.refused("list_tables", password="right") == "rate_limited"
    clock.advance(60)
    await client.ask("list_tables", "tables", password="right")


async def test_a_server_with_no_password_ignores_one(server, clients):
    host = await clients.create(server, password="from another server")
    assert not host.heard[0]["password"]


async def test_an_error_is_in_the_language_of_its_request_or_else_of_the_table(server, clients):
    def said(code, language):
        return translate(refusal(code, "").error, language)["message"]

    async def error(type_, **fields):
        return (await client.ask(type_, "error", **fields))["message"]

    client = await clients.connect(server)
    assert await error("leave", language="it") == said("not_at_table", "it")
    assert await error("leave") not in (said("not_at_table", "it"), said("not_at_table", "en"))
    too_long = {"name": "x" * 25, "seats": 2}
    malformed = await client.ask("create", "error", id=7, **too_long)
    in_italian = await client.ask("create", "error", id=7, language="it", **too_long)
    assert in_italian == translate(malformed, "it") != malformed
    await client.ask("create", "joined", name="Anna", seats=2, language="it")
    assert await error("start") == said("too_few_players", "it")
    assert await error("start", language="en-GB") == said("too_few_players", "en")
