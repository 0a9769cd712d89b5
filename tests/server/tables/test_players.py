"""A player is a key: their seats, their list of games, their devices, and being forgotten."""

import sqlite3
from ipaddress import ip_network

import pytest

from tests.push_service import Browser
from tests.wire import advance, finish, in_turn, keyed_game, my_games, story, until

ANNA, BRUNO, CARLA, PHONE = (letter * 32 for letter in "abcp")
DAY = 86_400


@pytest.fixture
async def server(start_timed):
    return await start_timed(trusted_proxies=(ip_network("127.0.0.1"),))


async def played(server, clients, *keys, **fields):
    """A finished game that the last of the keys has won."""
    players = await keyed_game(server, clients, *keys, **fields)
    for loser in players[:-1]:
        await loser.ask("resign", "state")
    for player in players:
        await player.reach(len(keys) - 1)
    return players


async def test_a_key_alone_resumes_its_seat_and_no_other(server, clients):
    anna, bruno = await keyed_game(server, clients, ANNA, BRUNO)
    phone = await clients.enter(server, "resume", table=anna.table, key=BRUNO)
    assert (phone.joined["seat"], phone.token) == (1, None)
    assert await bruno.closed() == 4000
    assert (await clients.resume(server, bruno)).joined["seat"] == 1
    stranger = await clients.connect(server)
    assert await stranger.refused("resume", table=anna.table, key=CARLA) == "bad_token"
    assert await stranger.refused("resume", table=anna.table) == "bad_message"
    assert ANNA not in repr(phone.heard)


async def test_a_seat_with_no_player_joins_the_first_key_that_has_its_token(server, clients):
    anna, _ = await clients.game(server)
    assert (await my_games(server, clients, ANNA))["games"] == []
    await clients.resume(server, anna, key=ANNA)
    await clients.resume(server, anna, key=CARLA)
    assert [game["table"] for game in (await my_games(server, clients, ANNA))["games"]] == [
        anna.table
    ]
    assert (await my_games(server, clients, CARLA))["games"] == []


async def test_joining_again_gives_the_same_seat_unless_it_is_another_person(server, clients):
    anna = await clients.create(server, 3, key=ANNA)
    again = await clients.join(server, anna, "Anna", key=ANNA, token="t" * 32)
    assert (again.joined["seat"], again.token) == (0, None)
    brother = await clients.join(server, anna, "Aldo", key=ANNA, token="u" * 32)
    assert [bool(each["player"]) for each in brother.roster["players"]] == [True, False]


async def test_a_second_person_who_lost_their_seat_does_not_get_the_keys_own(server, clients):
    anna = await clients.create(server, 3, key=ANNA)
    brother = await clients.join(server, anna, "Aldo", key=ANNA, token="u" * 32)
    await brother.ask("leave", "left")
    again = {"table": anna.table, "token": brother.token, "key": ANNA}
    assert (await brother.ask("resume", "error", **again))["reason"] == "seat_left"
    assert (await brother.ask("join", "error", name="Anna", **again))["reason"] == "seat_left"


async def test_my_turn_comes_first_and_finished_games_last(server, clients, clock):
    over = (await played(server, clients, BRUNO, ANNA))[0]
    tables = {}
    for name, seconds in (("later", 3 * DAY), ("sooner", DAY), ("theirs", DAY)):
        players = await keyed_game(server, clients, ANNA, BRUNO, clock_seconds=seconds)
        if bool(players[0].state["offers"]) == (name == "theirs"):
            await advance(players)
        tables[players[0].table] = name
    lobby = await clients.create(server, 4, key=ANNA, deck="quick")
    await lobby.ask("add_bot", "roster", level="hard")
    clock.advance(60)
    games = (await my_games(server, clients, ANNA))["games"]
    assert [tables.get(game["table"]) for game in games[:2]] == ["sooner", "later"]
    assert [game["your_turn"] for game in games] == [True, True, False, False, False]
    assert (games[0]["clock_ms"], games[0]["age_seconds"]) == ((DAY - 60) * 1000, 60)
    (row,) = (game for game in games if game["table"] == lobby.table)
    assert (row["phase"], row["deck"], row["bots"]) == ("lobby", "quick", [None, "hard"])
    assert (games[-1]["table"], games[-1]["result"]["winners"]) == (over.table, [1])


async def test_a_freed_seat_is_not_listed_and_says_why(server, clients):
    anna = await clients.create(server, 3)
    bruno = await clients.join(server, anna, key=BRUNO)
    await anna.ask("free_seat", "roster", seat=1)
    assert (await my_games(server, clients, BRUNO))["games"] == []
    await bruno.expect("left")
    for proof in ({"key": BRUNO}, {"token": bruno.token}):
        assert (await bruno.ask("resume", "error", table=anna.table, **proof))["reason"] == (
            "seat_freed"
        )


async def test_the_record_counts_no_game_that_was_left(server, clients):
    for keys in ((ANNA, BRUNO), (BRUNO, ANNA), (BRUNO, ANNA)):
        _, winner = await played(server, clients, *keys)
        await winner.ask("leave", "left")  # after the end, which costs nothing
    anna, bruno = await keyed_game(server, clients, ANNA, BRUNO)
    await anna.ask("leave", "left")
    await bruno.ask("resign", "state")
    await bruno.drain()
    assert bruno.roster["players"][0]["wins"] == 0
    mine = await my_games(server, clients, ANNA)
    assert (
        sorted(game["standing"] for game in mine["games"]) == ["left", "resigned"] + ["seated"] * 2
    )
    assert [(rival["games"], rival["won"], rival["lost"]) for rival in mine["rivals"]] == [
        (3, 2, 1)
    ]


async def test_linked_keys_both_have_the_games_of_both(server, clients):
    first, _ = await played(server, clients, ANNA, BRUNO)
    await played(server, clients, PHONE, BRUNO)
    second = await clients.create(server, key=PHONE)
    await first.ask("link_keys", "done", key=PHONE, to=ANNA)
    for key in (ANNA, PHONE):
        assert len((await my_games(server, clients, key))["games"]) == 3
        await clients.enter(server, "resume", table=second.table, key=key)
    assert [rival["games"] for rival in (await my_games(server, clients, BRUNO))["rivals"]] == [2]


async def test_a_rematchs_seat_is_held_for_the_player_and_not_the_name(server, clients):
    anna, _, carla = await played(server, clients, ANNA, BRUNO, CARLA)
    code = (await carla.ask("rematch", "rematch"))["table"]
    thief = await clients.connect(server)
    assert await thief.refused("join", table=code, name="player 0", key=CARLA) == "name_taken"
    assert await thief.refused("join", table=code, name="Player 0") == "table_full"
    carla = await clients.enter(server, "join", table=code, name="Carlotta", key=CARLA)
    anna = await clients.enter(server, "join", table=code, name="Annina", key=ANNA)
    assert (anna.joined["seat"], carla.joined["seat"], anna.roster["host"]) == (0, 2, 0)
    assert [each["wins"] for each in anna.roster["players"]] == [0, 1]


async def test_a_seat_that_came_by_its_link_is_held_for_its_token_too(server, clients):
    anna, _ = await played(server, clients, ANNA, BRUNO)
    phone = await clients.resume(server, anna, key=PHONE)
    join = {"table": (await phone.ask("rematch", "rematch"))["table"], "name": "Anna", "key": PHONE}
    assert await (await clients.connect(server)).refused("join", **join) == "table_full"
    assert (await clients.enter(server, "join", **join, last_token=anna.token)).joined["seat"] == 0


@pytest.mark.parametrize("days", [5, 200])
async def test_play_again_days_later_is_an_invitation(server, clients, clock, days):
    players = await played(server, clients, ANNA, BRUNO, clock_seconds=DAY, deck="quick")
    old, first = players[0].table, story(players[0])[0]["first"]
    for player in players:
        await player.close()
    clock.advance(days * DAY)
    asker = await clients.connect(server)
    while (await my_games(server, clients, ANNA))["games"][0]["replay"] != (days < 90):
        pass
    code = (await asker.ask("rematch", "rematch", table=old, key=BRUNO))["table"]
    await (await clients.enter(server, "join", table=code, name="Bruno", key=BRUNO)).close()
    clock.advance(2 * DAY)
    invitation, _ = (await my_games(server, clients, ANNA))["games"]
    assert (invitation["table"], invitation["standing"], invitation["game"]) == (code, "invited", 2)
    anna = await clients.enter(server, "join", table=code, name="Anna", key=ANNA)
    assert (await anna.reach(0))["events"][0]["first"] == anna.roster["first"] == 1 - first
    assert anna.joined["deck"] == "quick"
    assert await anna.refused("rematch", table=old, key=CARLA) == "bad_token"


async def test_a_game_that_has_no_result_has_no_rematch(server, clients, clock):
    anna, _ = await played(server, clients, ANNA, BRUNO)
    lobby = (await anna.ask("rematch", "rematch"))["table"]
    assert await anna.refused("rematch", table=lobby, key=ANNA) == "not_finished"
    alone = await clients.create(server, key=CARLA)
    await alone.ask("add_bot", "state")
    await alone.ask("leave", "left")
    await until(lambda: alone.table not in server.handlers.registry.by_code)
    clock.advance(100 * DAY)
    while await server.store.find(alone.table):
        pass
    assert await anna.refused("rematch", table=alone.table, key=CARLA) == "not_finished"


async def test_a_rematch_shows_no_chat_from_after_its_asker_had_left(server, clients, clock):
    anna, bruno = await keyed_game(server, clients, ANNA, BRUNO)
    await bruno.ask("leave", "left")
    await anna.ask("chat", "chat", text="good riddance")
    await anna.ask("resign", "state")
    clock.advance(1)
    code = (await bruno.ask("rematch", "rematch", table=anna.table, key=BRUNO))["table"]
    for key, lines in ((BRUNO, 0), (ANNA, 1)):
        back = await clients.enter(server, "join", table=code, name=key[0], key=key)
        await back.drain()
        assert repr(back.heard).count("good riddance") == lines


async def test_the_asker_hears_of_a_decline_and_goes_on_with_a_bot(server, clients, clock):
    anna, bruno = await played(server, clients, ANNA, BRUNO)
    code = (await bruno.ask("rematch", "rematch"))["table"]
    asker = await clients.enter(server, "join", table=code, name="Bruno", key=BRUNO)
    assert (await asker.ask("add_bot", "error"))["retry_after_ms"] == 120_001
    await anna.ask("decline", "done", table=code, key=ANNA)
    assert (await asker.expect("roster"))["declined"] == ["Player 0"]
    await bruno.expect("rematch_status", lambda status: status["declined"] == [0])
    assert len((await my_games(server, clients, ANNA))["games"]) == 1
    await asker.ask("add_bot", "roster")
    clock.advance(0)
    await asker.reach(0)


async def test_anyone_can_change_their_mind_about_a_rematch(server, clients):
    anna, bruno, _ = await played(server, clients, ANNA, BRUNO, CARLA)
    await anna.ask("chat", "chat", text="again?")
    code = (await anna.ask("rematch", "rematch"))["table"]
    await anna.ask("decline", "done", table=code, key=ANNA)
    await bruno.expect("rematch_status", lambda m: (m["status"], m["declined"]) == ("closed", [0]))
    back = await clients.enter(server, "join", table=code, name="Anna", key=ANNA)
    assert (back.joined["seat"], back.roster["declined"]) == (0, [])
    assert (await back.expect("chat_history"))["lines"][0]["text"] == "again?"
    await anna.ask("decline", "done", table=code, key=ANNA)
    assert (await back.expect("left"))["reason"] == "left"


async def test_after_a_declined_rematch_play_again_invites_the_same_people_once(
    server, clients, clock
):
    anna, bruno = await played(server, clients, ANNA, BRUNO)
    declined = (await bruno.ask("rematch", "rematch"))["table"]
    alone = await clients.enter(server, "join", table=declined, name="Bruno", key=BRUNO)
    await anna.ask("decline", "done", table=declined, key=ANNA)
    await alone.send("add_bot")
    await alone.see(0, bot="normal")
    clock.advance(0)
    await alone.reach(0)
    asker = await clients.connect(server)
    assert "latest" not in await asker.ask("peek", "table_info", table=anna.table, key=ANNA)
    again = [await asker.ask("rematch", "rematch", table=anna.table, key=k) for k in (BRUNO, ANNA)]
    assert again[0]["table"] == again[1]["table"] != declined
    info = await asker.ask("peek", "table_info", table=anna.table, key=ANNA)
    assert info["latest"] == again[0]["table"]


async def test_a_rivals_erasure_leaves_no_invitation_and_no_game_looks_newer(
    server, clients, clock
):
    anna, bruno = await keyed_game(server, clients, ANNA, BRUNO)
    await finish([anna, bruno])
    clock.advance(60)
    await anna.ask("rematch", "rematch")
    await anna.ask("forget_me", "done", key=ANNA)
    games = (await my_games(server, clients, BRUNO))["games"]
    assert [(game["phase"], game["age_seconds"]) for game in games] == [("over", 60)]


async def test_a_game_goes_once_all_its_people_are_forgotten(server, clients):
    anna, _ = await keyed_game(server, clients, ANNA, BRUNO)
    for key in (ANNA, BRUNO):
        await anna.ask("forget_me", "done", key=key)
    assert await anna.refused("peek", table=anna.table) == "no_such_table"


async def test_a_bot_may_take_the_seat_of_someone_who_never_answers(server, clients, clock):
    _, bruno = await played(server, clients, ANNA, BRUNO)
    code = (await bruno.ask("rematch", "rematch"))["table"]
    asker = await clients.enter(server, "join", table=code, name="Bruno", key=BRUNO)
    clock.advance(120)
    assert (await asker.ask("add_bot", "roster"))["players"][0]["bot"] == "normal"


async def test_an_old_invite_leads_to_the_newest_game(server, clients, clock):
    players = await played(server, clients, ANNA, BRUNO)
    oldest, onlooker = players[0].table, await clients.connect(server)
    second = (await players[0].ask("rematch", "rematch"))["table"]
    players = [
        await clients.enter(server, "join", table=second, name=key[0], key=key)
        for key in (ANNA, BRUNO)
    ]
    clock.advance(0)
    await finish(players)
    third = (await players[0].ask("rematch", "rematch"))["table"]
    assert (await onlooker.ask("peek", "table_info", table=oldest))["latest"] == second
    assert (await onlooker.ask("peek", "table_info", table=oldest, key=BRUNO))["latest"] == third


async def test_a_removed_pest_is_barred_by_key(server, clients):
    anna = await clients.create(server, 3, public=True)
    pest = await clients.join(server, anna, "Pest", key=CARLA)
    await anna.ask("free_seat", "roster", seat=1)
    await pest.expect("left")
    error = await pest.ask("join", "error", table=anna.table, name="Pest.", key=CARLA)
    assert error["reason"] == "barred"


async def test_a_new_link_takes_the_seat_from_its_token_and_key(server, clients):
    anna, bruno = await keyed_game(server, clients, ANNA, BRUNO)
    token = await server.handlers.new_token(anna.table, 1)
    assert (await bruno.expect("left"))["reason"] == "relinked"
    await anna.see(1, relinked=1, connected=False)
    for proof in ({"key": BRUNO}, {"token": bruno.token}):
        assert await bruno.refused("resume", table=anna.table, **proof) == "bad_token"
    assert (await my_games(server, clients, BRUNO))["games"] == []
    back = await clients.enter(server, "resume", table=anna.table, token=token, key=PHONE)
    await back.reach(0)
    await advance(in_turn([anna, back]), 2)


async def test_being_forgotten_leaves_only_what_the_others_games_need(server, clients, tmp_path):
    name, forwarded = "Zenobia", {"additional_headers": {"X-Forwarded-For": "203.0.113.9"}}

    async def sit(type_, **fields):
        client = await clients.connect(server, **forwarded)
        await client.ask(type_, "joined", name=name, key=CARLA, **fields)
        await client.ask("chat", "chat", text="a secret remark")
        return client

    alone = await sit("create", seats=2)
    await alone.ask("add_bot", "state")
    anna = await clients.create(server, key=ANNA)
    await (await sit("join", table=anna.table)).ask("resign", "state")
    rematch = (await anna.ask("rematch", "rematch"))["table"]
    lobby = await clients.create(server, 3)
    await (await sit("join", table=lobby.table)).ask("leave", "left")
    running = await sit("create", seats=2)
    bruno = await clients.join(server, running, key=BRUNO)
    await (await clients.connect(server)).ask("forget_me", "done", key=CARLA)

    assert (await my_games(server, clients, CARLA))["games"] == []
    assert await anna.refused("peek", table=alone.table) == "no_such_table"
    await bruno.see(0, name="?", left=True, player=None)
    mine = await my_games(server, clients, ANNA)
    assert (mine["games"][-1]["names"], mine["rivals"]) == (["Anna", "?"], [])
    clients.cut()
    await until(lambda: not server.handlers.registry.by_code)
    again = await clients.enter(server, "join", table=rematch, name="Anna", key=ANNA)
    assert again.roster["declined"] == ["?"]
    replay = (await again.ask("get_replay", "replay", table=anna.table))["replay"]
    assert replay["players"] == ["Anna", "?"]
    with sqlite3.connect(tmp_path / "ladri.sqlite") as db:
        stored = "".join(db.iterdump()).lower()
    for secret in (name, name.lower(), "secret remark", "203.0.113.9"):
        assert secret not in stored
        assert secret.encode().hex() not in stored
    assert b"Anna".hex() in stored


async def test_being_forgotten_reaches_a_rematch_that_went_on_without_them(
    server, clients, clock, tmp_path
):
    anna = await clients.create(server, key=ANNA)
    other = await clients.join(server, anna, "Zenobia", key=CARLA)
    await other.send("resign")
    await anna.reach(1)
    code = (await anna.ask("rematch", "rematch"))["table"]
    alone = await clients.enter(server, "join", table=code, name="Anna", key=ANNA)
    await other.ask("decline", "done", table=code, key=CARLA)
    await alone.send("add_bot")
    await alone.see(1, bot="normal")
    clock.advance(0)
    await alone.reach(0)
    await (await clients.connect(server)).ask("forget_me", "done", key=CARLA)
    with sqlite3.connect(tmp_path / "ladri.sqlite") as db:
        assert b"enobia".hex() not in "".join(db.iterdump()).lower()
        assert db.execute("SELECT count(DISTINCT player) FROM seats").fetchone() == (1,)


async def test_text_that_postgresql_cannot_store_is_no_outage(postgres, start_server, clients):
    server = await start_server(db=postgres.new_database())
    anna = await clients.create(server, key=ANNA)
    browser = Browser("https://fcm.googleapis.com/a").subscription
    for type_, fields in [
        *((type_, {"table": "\0"}) for type_ in ("rematch", "decline", "peek")),
        *(("subscribe", browser | {field: browser[field] + "\0"}) for field in browser),
        ("unsubscribe", {"endpoint": "\0"}),
    ]:
        assert await anna.refused(type_, key=ANNA, **fields) != "unavailable"


async def test_someone_banned_is_sent_away_and_kept_out(server, clients):
    anna, bruno = await keyed_game(server, clients, ANNA, BRUNO)
    server.node.banned.add(bruno.roster["players"][1]["player"])
    server.handlers.drop_banned()
    assert (await bruno.expect("left"))["reason"] == "banned"
    await anna.see(1, connected=False)
    assert await bruno.refused("resume", table=anna.table, token=bruno.token) == "not_allowed"
    assert await bruno.refused("create", name="B", seats=2, key=BRUNO) == "not_allowed"


async def test_being_forgotten_reaches_more_games_than_one_list_has(server, clients, monkeypatch):
    monkeypatch.setattr("server.store.players.MAX_GAMES", 1)
    games = [await played(server, clients, ANNA, key) for key in (BRUNO, CARLA)]
    asker = await clients.connect(server)
    await asker.ask("forget_me", "done", key=ANNA)
    for anna, _ in games:
        replay = (await asker.ask("get_replay", "replay", table=anna.table))["replay"]
        assert replay["players"][0] == "?"
