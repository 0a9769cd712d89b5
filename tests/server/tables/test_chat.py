"""Who hears a table's chat."""

import pytest


@pytest.fixture
async def server(start_timed):
    return await start_timed()


async def talk(client):
    """The lines that it has been sent, as they were said or as history."""
    await client.drain()
    lines = [m for m in client.heard if m["type"] == "chat"]
    return [line["text"] for m in client.heard for line in m.get("lines", [])] + [
        line["text"] for line in lines
    ]


async def test_a_line_has_its_table_its_speaker_and_its_age(server, clients, clock):
    anna = await clients.create(server, key="a" * 32)
    line = await anna.ask("chat", "chat", text="ciao")
    assert (line["table"], line["age_seconds"]) == (anna.table, 0)
    assert line["player"] == anna.roster["players"][0]["player"] is not None
    clock.advance(90)
    history = await (await clients.resume(server, anna)).expect("chat_history")
    assert (history["table"], history["lines"][0]["age_seconds"]) == (anna.table, 90)


@pytest.mark.parametrize(
    ("public", "watcher_hears", "reader_hears"),
    [(False, ["during"], []), (True, ["before", "during", "after"], ["before", "during", "after"])],
)
async def test_a_private_tables_chat_is_for_its_players(
    server, clients, public, watcher_hears, reader_hears
):
    anna, bruno = await clients.game(server, public=public)
    await anna.ask("chat", "chat", text="before")
    watcher = await clients.watch(server, anna)
    await watcher.drain()
    await anna.ask("chat", "chat", text="during")
    await bruno.ask("resign", "state")
    await anna.ask("chat", "chat", text="after")
    assert await talk(watcher) == watcher_hears
    assert await talk(await clients.watch(server, anna)) == reader_hears
    assert await talk(await clients.resume(server, bruno)) == ["before", "during", "after"]


async def test_a_newcomer_to_a_series_never_hears_what_came_before(server, clients, clock):
    anna, bruno = await clients.game(server)
    await bruno.ask("resign", "state")
    await anna.ask("chat", "chat", text="between us")
    code = (await anna.ask("rematch", "rematch"))["table"]
    watcher = await clients.enter(server, "watch", table=code)
    await bruno.ask("chat", "chat", text="I am off")
    await bruno.ask("leave", "left")
    for _ in range(2):
        clock.advance(1)
        anna, carla = [
            await clients.enter(server, "join", table=code, name=name) for name in ("Anna", "Carla")
        ]
        clock.advance(0)
        await carla.reach(0)
        assert (await talk(anna), await talk(carla)) == (["between us", "I am off"], [])
        await carla.ask("resign", "state")
        code = (await anna.ask("rematch", "rematch"))["table"]
    assert await talk(watcher) == []
