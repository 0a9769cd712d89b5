"""A table chooses its deck, and everyone can see its rules before sitting down."""

from importlib.resources import files

from protocol.house_rules import DRAFT
from server.game.replay import play_back
from tests.wire import story

STANDARD = files("server.game").joinpath("decks/standard.toml").read_text("utf-8")


async def test_the_drafts_game_is_the_default(server, clients):
    anna = await clients.create(server, language="en")
    assert (anna.joined["deck"], anna.joined["house_rules"]) == ("standard", DRAFT)
    assert anna.joined["differences"] == []


async def test_the_rules_are_shown_before_sitting_down(server, clients):
    anna = await clients.create(server, deck="quick", public=True)
    guest = await clients.connect(server)
    info = await guest.ask("peek", "table_info", table=anna.table, language="it")
    (listing,) = (await guest.ask("list_tables", "tables", language="it"))["tables"]
    for shown in (anna.joined, anna.roster, info, listing):
        assert (shown["deck"], shown["house_rules"]["cards_to_end"]) == ("quick", 6)
    assert len(info["differences"]) == 5
    assert listing["differences"] == info["differences"]
    assert "differences" not in (await guest.ask("list_tables", "tables"))["tables"][0]


async def test_a_deck_file_is_played_and_replayed_with_its_rules(server, clients):
    players = await clients.game(server, deck_text=STANDARD + "\n[rules]\nextra_cards = 2\n")
    assert players[1].joined["house_rules"] == DRAFT | {"extra_cards": 2}
    dealt = [event for event in story(players[1]) if event["kind"] == "was_dealt"]
    assert [len(event["cards"]) for event in dealt] == [2, 2]
    await players[0].ask("resign", "state")
    assert list(
        play_back((await players[0].ask("get_replay", "replay", table=players[0].table))["replay"])
    )


async def test_a_wrong_deck_is_refused_with_the_cause(start_server, clients):
    client = await clients.connect(await start_server())
    table = {"name": "Anna", "seats": 2}
    error = await client.ask("create", "error", **table, deck_text=STANDARD + "[rules]\nhints=1")
    assert (error["code"], "hints" in error["message"]) == ("bad_deck", True)
    assert (await client.ask("create", "error", **table, deck="../x"))["reason"] == "unknown_deck"
    assert await client.refused("create", **table, deck="quick", deck_text="") == "bad_message"


async def test_an_operator_can_allow_only_the_built_in_decks(start_server, clients):
    server = await start_server(built_in_decks_only=True)
    client = await clients.connect(server)
    error = await client.ask("create", "error", name="Anna", seats=2, deck_text=STANDARD)
    assert error["reason"] == "built_in_only"
    await clients.create(server, deck="classic")


async def test_under_house_rules_the_first_move_goes_round(server, clients):
    players, firsts = await clients.game(server, seats=3, deck="quick"), []
    for _ in range(3):
        firsts.append(story(players[0])[0]["first"])
        for player in players:
            await player.send("end_game")
        await players[0].reach(1)
        anna = players[0]
        assert list(play_back((await anna.ask("get_replay", "replay", table=anna.table))["replay"]))
        code = (await anna.ask("rematch", "rematch"))["table"]
        names = [each["name"] for each in anna.roster["players"]]
        players = [await clients.enter(server, "join", table=code, name=name) for name in names]
        await players[0].reach(0)
    assert firsts == [(firsts[0] + game) % 3 for game in range(3)]
