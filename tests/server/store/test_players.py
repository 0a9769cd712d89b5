"""Keys, a player's games, and forgetting them, in both databases."""

import asyncio

import pytest

from protocol.errors import Refused
from server.store import players
from server.store.base import Player, Row, SeatRow
from server.store.subscriptions import MAX_SUBSCRIPTIONS, Subscription
from tests.server.store.databases import NOW, change, expire, make, sql, summary


async def people(store, count, at=100):
    return [await store.players.add(b"key %d" % n, at) for n in range(count)]


async def codes(store, player):
    return [game.code for game in await store.players.games(player)]


async def test_a_key_is_one_player_however_many_ask_at_once(store):
    assert await store.players.find(b"key") is None
    made = await asyncio.gather(*(store.players.add(key, 100) for key in [b"key", b"other"] * 3))
    assert made == [await store.players.find(b"key"), await store.players.find(b"other")] * 3
    assert made[0] == Player(made[0].id, (made[0].id,)) != made[1]


async def test_linked_keys_share_all_their_games_and_are_one_rival_to_others(store):
    phone, laptop, tablet, rival = await people(store, 4)
    for at, player in enumerate((phone, laptop, tablet)):
        await make(store, f"T{at}", at=at, players=[rival.id, player.id, None])
    await store.players.link(phone, laptop)
    await store.players.link(await store.players.find(b"key 0"), tablet)
    (one,) = {await store.players.find(b"key %d" % n) for n in range(3)}
    assert await codes(store, one) == ["T2", "T1", "T0"]
    for game in await store.players.games(rival):
        assert [seat.player for seat in game.seats] == [rival.id, one.id, None]


async def test_a_player_cannot_link_keys_without_end(store, monkeypatch):
    monkeypatch.setattr(players, "MAX_KEYS", 2)
    first, second, third = await people(store, 3)
    await store.players.link(second, first)
    both = await store.players.find(b"key 0")
    await store.players.link(both, both)
    with pytest.raises(Refused):
        await store.players.link(third, both)


async def test_a_games_row_follows_its_entries_and_ignores_one_that_lost(store):
    anna, bruno = await people(store, 2)
    table = await make(store, "A", players=[bruno.id, anna.id])
    assert await store.append(
        Row(table, 2, b"a", 200, 0, 900, summary("playing", players=[anna.id]))
    )
    assert await store.append(Row(table, 3, b"b", 300, 1, 950))
    assert not await store.append(Row(table, 3, b"c", 400, summary=summary(players=[bruno.id])))
    seats = [SeatRow(0, "Name 0", anna.id, b"details")]
    expected = (table, "A", "playing", 1, 300, b"about playing", seats, True)
    assert [await store.due(time) for time in (949, 950)] == [[], ["A"]]
    assert await store.players.games(anna) == [expected] == [await store.players.game("A")]
    assert (await codes(store, bruno), await store.players.game("B")) == ([], None)


async def test_finished_games_never_crowd_out_one_that_goes_on(store, monkeypatch):
    monkeypatch.setattr(players, "MAX_GAMES", 3)
    (anna,) = await people(store, 1)
    for at, phase in enumerate(["playing", "over", "over", "over"]):
        await make(store, f"T{at}", at=at, phase=phase, players=[anna.id])
    assert await codes(store, anna) == ["T3", "T2", "T0"]


async def test_a_player_with_more_games_than_a_list_holds_is_forgotten_whole(
    db, store, monkeypatch
):
    monkeypatch.setattr(players, "MAX_GAMES", 2)
    (anna,) = await people(store, 1)
    for n in range(5):
        await make(store, f"T{n}", phase="over", players=[anna.id])
    await expire(store, over=101)
    await store.players.forget(anna)
    assert await sql(db, "SELECT code FROM tables UNION SELECT name FROM seats") == []


async def test_a_players_result_outlives_its_log_and_then_expires_too(db, store):
    (anna,) = await people(store, 1)
    kept, keyless = await make(store, "A", "here"), await make(store, "B")
    await change(store, kept, "over", players=[anna.id, None])
    await change(store, keyless, "over", players=[None, None])
    await store.chat.add(kept, b"ciao", anna.id)
    assert await expire(store, over=101) == [kept, keyless]
    await store.chat.add(kept, b"late", anna.id)
    assert not await store.append(Row(kept, 3, b"late", 200))
    assert (await store.find("A"), await store.read(kept, 0)) == (None, None)
    assert await sql(db, "SELECT code, origin FROM tables") == [("A", None)]
    assert await sql(db, "SELECT line FROM chat UNION SELECT body FROM entries") == []
    (game,) = await store.players.games(anna)
    assert (game.phase, game.about, game.has_log) == ("over", b"about over", False)
    await expire(store, over=101, result=101)
    assert await codes(store, anna) == []


async def test_a_key_is_kept_while_any_that_it_is_linked_to_has_a_seat_or_is_new(store):
    seated, linked, _, old = await people(store, 4)
    new = await store.players.add(b"key 4", 500)
    await store.players.link(seated, linked)
    await store.players.link(new, old)
    await make(store, "A", phase="over", players=[seated.id])

    async def known():
        return [n for n in range(5) if await store.players.find(b"key %d" % n)]

    await expire(store, playing=200)
    assert await known() == [0, 1, 3, 4]
    await expire(store, NOW * 2, playing=NOW + 1)
    assert await known() == [0, 1]


async def test_forgetting_a_player_leaves_only_what_the_others_need(db, store):
    anna, bruno = await people(store, 2)
    await make(store, "alone", phase="over", players=[anna.id, None])
    await make(store, "both", phase="over", players=[anna.id, bruno.id])
    await expire(store, over=101)
    table = await make(store, "open", "her address", players=[bruno.id])
    for player in (anna, bruno):
        await store.chat.add(table, player.id.encode(), player.id)
    await store.rewrite(table, {1: b"blank"})
    await store.players.forget(anna)
    assert await store.players.find(b"key 0") is None
    assert await sql(db, "SELECT code, origin FROM tables ORDER BY id") == [
        ("both", None),
        ("open", None),
    ]
    seats = (await store.players.game("both")).seats
    assert [(seat.name, seat.player) for seat in seats] == [("?", None), ("Name 1", bruno.id)]
    assert await store.chat.history(table) == [bruno.id.encode()]
    assert await store.read(table, 0) == [b"blank"]


def browser(name):
    return Subscription(name, "p256dh", "auth", "en", "site")


async def test_a_player_keeps_their_latest_subscriptions_until_they_are_forgotten(db, store):
    phone, laptop, rival = await people(store, 3)
    await store.subscriptions.add(phone, browser("first"), 0)
    await store.players.link(phone, laptop)
    for n in range(MAX_SUBSCRIPTIONS):
        await store.subscriptions.add(laptop, browser(str(n)), n + 1)
    await store.subscriptions.add(phone, browser("0")._replace(language="it"), 99)
    await store.subscriptions.remove(rival.id, "1")
    await store.subscriptions.remove(phone.id, "2")
    found = await store.subscriptions.of(phone.id)
    assert "".join(each.endpoint for each in found) == "098765431"
    assert found[0].language == "it"
    await store.players.forget(await store.players.find(b"key 0"))
    await store.subscriptions.add(phone, browser("late"), 100)
    assert await sql(db, "SELECT endpoint FROM subscriptions") == []


async def test_the_first_key_for_notices_is_kept_for_good(store):
    keys = await asyncio.gather(*map(store.subscriptions.server_key, (b"one", b"two")))
    assert keys == [await store.subscriptions.server_key(b"three")] * 2
