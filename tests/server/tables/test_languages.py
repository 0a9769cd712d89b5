"""Each client at a table gets words in its own language, or none."""

from tests.wire import advance, in_turn, story


async def test_each_is_told_in_their_own_language_or_not_at_all(server, clients):
    anna = await clients.create(server, 3, language="it-CH")
    bruno = await clients.join(server, anna, language="tlh")
    plain = await clients.join(server, anna, "{name} <b>")
    spectators = [await clients.watch(server, anna, language=tag) for tag in ("it", "en")]
    for client in (anna, bruno, plain, *spectators):
        await client.reach(0)
    await advance([anna, bruno, plain, *spectators], 3)
    italian, english = ([event["text"] for event in story(each)] for each in spectators)
    assert all(one != other for one, other in zip(italian, english, strict=True))
    assert any("{name} <b>" in sentence for sentence in english)
    assert [each.joined["cards"]["crown"]["name"] for each in (anna, bruno)] == ["Corona", "Crown"]
    assert all("text" not in event for event in story(plain))
    assert "deductions" in anna.state
    assert "deductions" not in plain.state
    assert anna.state["table"] == anna.table


async def test_a_resume_changes_the_language_of_all_that_was_missed(server, clients):
    players = await clients.game(server, language="en")
    await advance(players, 2)
    mover = in_turn(players)[0]
    state = await (await clients.resume(server, mover, language="it")).reach(0)
    assert len(state["events"]) == len(story(mover))
    assert all(event["text"] for event in state["events"])
    assert all(offer["label"] for offer in state["offers"])


async def test_a_position_has_words_only_if_asked(server, clients):
    anna, _ = await clients.game(server)
    await anna.ask("resign", "state")
    told = await anna.ask("get_position", "position", table=anna.table, step=1, language="en")
    assert "Anna" in told["events"][0]["text"]
    plain = await anna.ask("get_position", "position", table=anna.table, step=1)
    assert "text" not in plain["events"][0]
    whole = await anna.ask("get_position", "position", table=anna.table, step=1, seat=0, after=-1)
    states = [message for message in anna.heard if message["type"] == "state"]
    assert whole["events"] == [event for state in states for event in state["events"]]
