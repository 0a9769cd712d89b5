import asyncio
from ipaddress import ip_network

import pytest

from protocol.shuffle import commit
from protocol.text import is_code
from server.gateway.server import running
from server.gateway.settings import Settings
from server.tables.decisions import MAX_CHANGES
from tests.wire import finish

TOKEN = "t" * 32


async def test_a_code_works_in_any_letter_case_and_a_wrong_one_does_not(server, clients):
    host = await clients.create(server, 3)
    assert is_code(host.table)
    guest = await clients.connect(server)
    for wrong in ("", "ZZZZZZZZ", "nonsense\x00"):
        assert await guest.refused("join", table=wrong, name="B") == "no_such_table"
    spoken = f"{host.table[:4]}-{host.table[4:]}".lower()
    assert (await guest.ask("join", "joined", table=spoken, name="B"))["seat"] == 1


async def test_the_table_starts_when_its_last_seat_fills_and_then_is_full(server, clients):
    anna, bruno = await clients.game(server)
    assert [m["type"] for m in bruno.heard] == ["hello", "joined", "roster", "state"]
    late = await clients.connect(server)
    assert await late.refused("join", table=anna.table, name="C") == "table_full"
    assert await anna.refused("start") == await anna.refused("add_bot") == "already_started"


async def test_only_the_host_runs_the_lobby(server, clients):
    host = await clients.create(server, 4)
    assert await host.refused("start") == "too_few_players"
    for other in (await clients.join(server, host), await clients.watch(server, host)):
        assert await other.refused("start") == await other.refused("add_bot") == "not_host"
        assert await other.refused("free_seat", seat=0) == "not_host"


async def test_gaps_close_at_the_start(server, clients):
    host = await clients.create(server, 4)
    bruno, carla = await clients.join(server, host), await clients.join(server, host, "Carla")
    await host.send("free_seat", seat=1)
    assert (await bruno.expect("left"))["reason"] == "freed"
    await host.send("start")
    assert (carla.joined["seat"], (await carla.reach(0))["seat"]) == (2, 1)
    assert (await clients.resume(server, carla)).joined["seat"] == 1


@pytest.mark.parametrize("name", ["anna", " ANNA ", "Ａｎｎａ", "An\u200bna", "Anna\ufe0f"])
async def test_names_that_look_alike_are_taken(server, clients, name):
    host, guest = await clients.create(server), await clients.connect(server)
    assert await guest.refused("join", table=host.table, name=name) == "name_taken"


async def test_a_bot_takes_a_name_that_nobody_has(server, clients):
    host = await clients.enter(server, "create", name="volpe", seats=2)
    roster = await host.ask("add_bot", "roster")
    assert [player["name"] for player in roster["players"]] == ["volpe", "Gazza"]


async def test_create_and_join_sent_again_with_the_same_token_give_the_same_seat(server, clients):
    first = await clients.create(server, token=TOKEN)
    assert (await clients.create(server, token=TOKEN)).joined == first.joined
    guest = await clients.join(server, first, token="g" * 32)
    again = await clients.join(server, first, token="g" * 32)
    assert (again.joined, await again.reach(0)) == (guest.joined, await guest.reach(0))


async def test_leaving_kills_the_token_and_passes_the_hosts_role_on(server, clients):
    anna = await clients.create(server, 3, token=TOKEN)
    bruno = await clients.join(server, anna)
    assert await anna.refused("watch", table=anna.table) == "already_at_table"
    await anna.ask("leave", "left")
    assert (await bruno.expect("roster"))["host"] == 1
    assert await anna.refused("resume", table=anna.table, token=TOKEN) == "bad_token"
    assert await anna.refused("join", table=anna.table, name="A", token=TOKEN) == "bad_token"
    assert await anna.refused("leave") == "not_at_table"
    assert (await anna.ask("join", "joined", table=anna.table, name="Anna"))["seat"] == 0
    assert (await anna.expect("roster"))["host"] == 1


async def test_leaving_a_game_hands_the_seat_to_a_bot(server, clients):
    anna, bruno = await clients.game(server)
    await anna.ask("leave", "left")
    await bruno.see(0, bot="normal", name="Anna")
    assert await finish([bruno])


async def test_coming_and_going_cannot_grow_a_log_without_bound(start_server, clients):
    server = await start_server(messages_per_second=1000)
    host, stranger = await clients.create(server, 3), await clients.connect(server)
    for _ in range(MAX_CHANGES // 4):
        await stranger.ask("join", "joined", table=host.table, name="S")
        await stranger.ask("leave", "left")
    assert await stranger.refused("join", table=host.table, name="S") == "limit_reached"
    for _ in range(MAX_CHANGES // 4):
        await host.send("add_bot")
        await host.send("free_seat", seat=1)
    await host.drain()
    assert await host.refused("add_bot") == "limit_reached"
    await host.ask("leave", "left")


async def test_a_game_that_everyone_has_left_no_longer_counts_as_unfinished(start_server, clients):
    server = await start_server(max_tables=1)
    for player in await clients.game(server):
        await player.ask("leave", "left")
    assert await clients.create(server)


async def test_randomness_counts_only_with_the_commitment_and_only_once(server, clients):
    host, guest = await clients.create(server), await clients.connect(server)
    commitment = (await guest.ask("peek", "table_info", table=host.table))["commitment"]
    mine, theirs = ({"commitment": commitment, "value": digit * 64} for digit in "12")
    blind = {"commitment": "0" * 64, "value": "1" * 64}
    assert await host.refused("contribute", randomness=blind) == "wrong_commitment"
    for _ in range(2):
        assert (await host.ask("contribute", "roster", randomness=mine))["players"][0][
            "contributed"
        ]
    assert await host.refused("contribute", randomness=theirs) == "not_allowed"
    await guest.send("join", table=host.table, name="B", randomness=theirs)
    deal = (await finish([host, guest]))["deal"]
    assert (commit(deal["secret"]), deal["randomness"]) == (commitment, ["1" * 64, "2" * 64])


async def test_a_seed_alone_deals_every_table_and_nothing_is_committed_to(start_server, clients):
    server = await start_server(seed=3)
    (one, _), two = await clients.game(server), await clients.create(server)
    await clients.join(server, two, randomness={"commitment": "0" * 64, "value": "1" * 64})
    assert (one.joined["commitment"], one.state["view"]) == (None, (await two.reach(0))["view"])


async def test_only_unfinished_public_tables_are_listed_and_they_have_a_clock(server, clients):
    await clients.create(server)
    playing = await clients.game(server, public=True)
    waiting = await clients.create(server, 3, public=True, clock_seconds=20)

    async def listed():
        tables = (await waiting.ask("list_tables", "tables"))["tables"]
        return [(t["table"], t["phase"], t["clock_seconds"], t["names"]) for t in tables]

    lobby = (waiting.table, "lobby", 20, ["Anna"])
    assert await listed() == [lobby, (playing[0].table, "playing", 60, ["Anna", "Player 1"])]
    await finish(playing)
    assert await listed() == [lobby]
    await waiting.ask("leave", "left")
    assert await listed() == []


async def test_a_table_is_not_listed_while_all_its_players_are_away(server, clients):
    anna = await clients.create(server, public=True)
    spectator = await clients.watch(server, anna)
    await anna.close()
    await spectator.see(0, connected=False)
    assert (await spectator.ask("list_tables", "tables"))["tables"] == []
    await clients.resume(server, anna)
    assert len((await spectator.ask("list_tables", "tables"))["tables"]) == 1


async def test_chat_reaches_the_whole_table_and_spectators_cannot_speak(server, clients):
    anna, bruno = await clients.game(server)
    spectator = await clients.watch(server, anna)
    await anna.send("chat", text="ciao <b>")
    for hearer in (anna, bruno, spectator):
        line = await hearer.expect("chat")
        assert (line["seat"], line["name"], line["text"]) == (0, "Anna", "ciao <b>")
    assert await spectator.refused("chat", text="psst") == "not_seated"
    assert await anna.refused("chat", text="\x1b[2J") == "bad_message"


async def test_the_invite_keeps_the_public_urls_prefix(start_server, clients):
    host = await clients.create(await start_server(public_url="wss://example.org/games/ladri"))
    assert host.joined["invite"] == f"wss://example.org/games/ladri/t/{host.table}"


async def test_recent_chat_comes_with_every_arrival_and_outlives_a_restart(clients, tmp_path):
    settings = Settings(db=tmp_path / "db", host="127.0.0.1", port=0)
    async with running(settings) as server:
        anna = await clients.create(server, 3)
        said = [await anna.ask("chat", "chat", text="ciao") for _ in range(2)]
    assert said[0]["key"] != said[1]["key"]
    async with running(settings) as server:
        for arrive in (clients.resume, clients.join):
            heard = await (await arrive(server, anna)).drain()
            (history,) = (message for message in heard if "chat" in message["type"])
            assert [(line["name"], line["text"], line["key"]) for line in history["lines"]] == [
                ("Anna", "ciao", line["key"]) for line in said
            ]


async def test_a_program_is_shown_as_one_and_is_not_the_servers_bot(server, clients):
    host = await clients.create(server, 4, public=True, program=True)
    await clients.join(server, host)
    await clients.join(server, host, "Robo", program=True)
    await host.see(2, program=True, bot=None)
    assert [player["program"] for player in host.roster["players"]] == [True, False, True]
    assert (await host.ask("list_tables", "tables"))["tables"][0]["bots"] == ["Anna", "Robo"]


async def test_a_pest_removed_from_a_public_lobby_stays_out(start_server, clients):
    server = await start_server(trusted_proxies=(ip_network("127.0.0.0/8"),))
    host = await clients.create(server, 3, public=True)

    async def at(address):
        return await clients.connect(server, additional_headers={"X-Forwarded-For": address})

    pest = await at("203.0.113.1")
    await pest.ask("join", "joined", table=host.table, name="Pest")
    await host.send("free_seat", seat=1)
    await pest.expect("left")
    elsewhere = await at("203.0.113.2")
    for client, name in ((pest, "Angel"), (elsewhere, "PEST")):
        error = await client.ask("join", "error", table=host.table, name=name)
        assert (error["code"], error["reason"]) == ("not_allowed", "barred")
    await elsewhere.ask("join", "joined", table=host.table, name="Bruno")


async def test_a_friend_removed_from_a_private_lobby_can_come_back(server, clients):
    host = await clients.create(server, 3)
    bruno = await clients.join(server, host)
    await host.send("free_seat", seat=1)
    await bruno.expect("left")
    assert (await clients.join(server, host)).joined["seat"] == 1


async def test_many_who_ask_for_the_list_at_once_share_one_query(server, clients, monkeypatch):
    await clients.create(server, public=True)
    askers, queries, listings = (
        [await clients.connect(server) for _ in range(30)],
        [],
        server.store.listings,
    )
    monkeypatch.setattr(server.store, "listings", lambda ids: queries.append(ids) or listings(ids))
    answers = await asyncio.gather(*(each.ask("list_tables", "tables") for each in askers))
    assert [len(answer["tables"]) for answer in answers] == [1] * 30
    assert len(queries) < 6
