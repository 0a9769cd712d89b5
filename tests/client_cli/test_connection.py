import asyncio
import json
import shutil
import ssl
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

import pytest
import trustme
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from client_cli import Connection, ConnectionFailed, Invite
from client_cli.link import trust as trusting
from protocol import JSON, MSGPACK, Refused, make_action
from protocol.shuffle import commit
from server.gateway.server import running
from server.gateway.settings import Settings
from tests.client_cli.tables import HELLO
from tests.relay import Relay
from tests.server.store.databases import pragma


@pytest.fixture
async def kept():
    """Closes, at the test's end, whatever is passed through it."""
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
async def relay(server, kept):
    return await kept(Relay(server.port))


async def hear(connection, type_, **fields):
    """All that comes, up to the first message of this type with these fields."""
    heard = []
    async for message in connection:
        heard.append(message)
        if message["type"] == type_ and fields.items() <= message.items():
            return heard
    raise AssertionError(f"the connection ended before {type_}")


async def move(connection):
    await connection.act(connection.state["step"], make_action(connection.state["offers"][0]))


async def pair(kept, direct, through, **options):
    """Two players. The second comes by way of `through`, and it is their turn."""
    anna = await kept(await Connection.create(direct, "Anna", 2))
    invite = Invite(through, anna.invite.code)
    bruno = await kept(await Connection.join(invite, "Bruno", **options))
    await hear(anna, "state")
    await hear(bruno, "state")
    if anna.state["offers"]:
        await move(anna)
        await hear(anna, "state")
        await hear(bruno, "state")
    return anna, bruno


def of_type(type_, heard):
    return [message for message in heard if message["type"] == type_]


@pytest.mark.parametrize("codec", [JSON, MSGPACK])
async def test_a_game_with_many_cuts_tells_each_event_once(server, relay, kept, codec):
    table = await kept(await Connection.create(relay.url, "Anna", 2, codec=codec))
    await table.send({"type": "add_bot"})
    states, cuts = [], 0
    async for message in table:
        assert message["type"] != "error"
        if message["type"] == "state":
            states.append(message)
            if message["result"]:
                break
            if message["offers"]:
                await table.act(message["step"], make_action(message["offers"][-1]))
            if len(states) % 7 == 0 and cuts < 5:
                relay.cut()
                cuts += 1
    whole = await kept(await Connection.resume(Invite(server.url, table.invite.code), table.token))
    await hear(whole, "state")
    assert relay.accepted > 2
    assert [event for state in states for event in state["events"]] == whole.state["events"]
    assert len({state["step"] for state in states}) == len(states)
    deal = whole.state["result"]["deal"]
    assert (commit(deal["secret"]), deal["randomness"][0]) == (table.commitment, table.randomness)


async def test_maker_and_guest_both_add_to_the_shuffle(server, kept):
    anna = await kept(await Connection.create(server.url, "Anna", 3))
    bruno = await kept(await Connection.join(anna.invite, "Bruno"))
    assert [player["contributed"] for player in bruno.roster["players"]] == [True, True]
    assert anna.commitment == bruno.commitment is not None
    assert None not in (anna.randomness, bruno.randomness)


@asynccontextmanager
async def refusing_shares(server, refusals):
    """A way to the server on which each `contribute` gets one of these errors, if any is left."""

    async def carry(client):
        async def back():
            async for frame in upstream:
                await client.send(frame)

        async with connect(server.url, proxy=None) as upstream:
            returning = asyncio.create_task(back())
            async for frame in client:
                if (message := json.loads(frame))["type"] == "contribute" and refusals:
                    error = {"type": "error", "message": "", "id": message["id"]}
                    await client.send(json.dumps(error | refusals.pop()))
                else:
                    await upstream.send(frame)
            returning.cancel()

    async with impostor(carry) as url:
        yield url


@pytest.mark.parametrize(
    ("refusals", "given"),
    [([{"code": "unavailable", "retry_after_ms": 20}] * 2, True), ([{"code": "new"}], False)],
)
async def test_a_share_is_sent_until_it_is_judged_and_claimed_only_if_taken(
    server, kept, refusals, given
):
    url = await kept(refusing_shares(server, refusals))
    anna = await kept(await Connection.create(url, "Anna", 2, codec=JSON))
    await anna.send({"type": "add_bot"})
    assert not of_type("error", await hear(anna, "state"))
    assert anna.roster["players"][0]["contributed"] == bool(anna.randomness) == given


async def test_a_seeded_table_has_no_commitment_and_takes_no_randomness(start_server, kept):
    server = await start_server(seed=1)
    for player in await pair(kept, server.url, server.url):
        assert (player.commitment, player.randomness) == (None, None)


async def test_joining_again_with_a_token_claims_no_new_randomness(server, kept):
    anna = await kept(await Connection.create(server.url, "Anna", 3))
    await kept(await Connection.join(anna.invite, "Bruno", token="b" * 32))
    again = await kept(await Connection.join(anna.invite, "Bruno", token="b" * 32))
    assert (again.seat, again.randomness) == (1, None)


@pytest.mark.parametrize("lost", ["move", "answer"])
async def test_a_move_is_made_once_whichever_way_was_lost(server, relay, kept, lost):
    anna, bruno = await pair(kept, server.url, relay.url)
    step = bruno.state["step"]
    relay.freeze(to_server=lost == "move")
    await move(bruno)
    await (relay.swallowed.wait() if lost == "move" else hear(anna, "state"))
    relay.cut()
    heard = await hear(bruno, "state")
    await bruno.send({"type": "ping"})
    heard += await hear(bruno, "pong")
    assert [link["up"] for link in of_type("link", heard)] == [False, True]
    assert [state["step"] for state in of_type("state", heard)] == [step + 1]
    assert not of_type("error", heard)


async def test_a_silent_link_is_noticed_and_replaced(server, relay, kept):
    _, bruno = await pair(kept, server.url, relay.url, heartbeat=0.6)
    step = bruno.state["step"]
    relay.freeze()
    await move(bruno)
    assert {"type": "link", "up": False} in await hear(bruno, "state", step=step + 1)


async def test_a_move_made_while_the_server_is_down_arrives_after_its_restart(tmp_path, kept):
    settings = Settings(db=str(tmp_path / "tables.db"), host="127.0.0.1", port=0)
    async with running(settings) as first:
        relay = await kept(Relay(first.port))
        anna, bruno = await pair(kept, relay.url, relay.url)
    step = bruno.state["step"]
    await hear(bruno, "link", up=False)
    assert not await bruno.send({"type": "chat", "text": "Anyone?"})
    await move(bruno)
    async with running(settings) as second:
        relay.target_port = second.port
        await hear(anna, "state", step=step + 1)
        await hear(bruno, "state", step=step + 1)


async def test_a_seat_resumed_elsewhere_is_not_fought_over(server, relay, kept):
    anna, bruno = await pair(kept, server.url, relay.url)
    elsewhere = await kept(await Connection.resume(anna.invite, bruno.token))
    with pytest.raises(ConnectionFailed) as failure:
        await hear(bruno, "link")
    assert (failure.value.reason, relay.accepted, elsewhere.seat) == ("replaced", 1, 1)


async def test_a_seat_that_was_freed_meanwhile_is_reported_as_gone(server, relay, kept):
    anna = await kept(await Connection.create(server.url, "Anna", 3))
    bruno = await kept(await Connection.join(Invite(relay.url, anna.invite.code), "Bruno"))
    relay.down = True
    relay.cut()
    await anna.send({"type": "free_seat", "seat": 1})
    await anna.send({"type": "ping"})
    await hear(anna, "pong")
    relay.down = False
    with pytest.raises(Refused) as refused:
        await hear(bruno, "link", up=True)
    assert refused.value.code == "bad_token"


async def test_a_leave_that_was_refused_is_not_sent_again(server, relay, kept):
    _, bruno = await pair(kept, server.url, relay.url)
    await pragma(server.store, "query_only = ON")
    await bruno.send({"type": "leave"})
    await hear(bruno, "error", code="unavailable")
    await pragma(server.store, "query_only = OFF")
    relay.cut()
    await hear(bruno, "link", up=True)
    await bruno.send({"type": "ping"})
    await hear(bruno, "pong")


@pytest.mark.parametrize("lost", ["leave", "answer"])
async def test_leaving_gets_through_a_cut(server, relay, kept, lost):
    _, bruno = await pair(kept, server.url, relay.url)
    relay.freeze(to_server=lost == "leave")
    await bruno.send({"type": "leave"})
    await relay.swallowed.wait()
    relay.cut()
    assert [message async for message in bruno][-1] == {"type": "left", "reason": "left"}


async def test_a_spectator_resumes_too(server, relay, kept):
    anna, bruno = await pair(kept, server.url, server.url)
    watcher = await kept(await Connection.watch(Invite(relay.url, anna.invite.code)))
    step = (await hear(watcher, "state"))[-1]["step"]
    relay.cut()
    await move(bruno)
    state = (await hear(watcher, "state"))[-1]
    assert (state["seat"], {event["step"] for event in state["events"]}) == (None, {step + 1})


async def test_an_illegal_move_is_reported_and_the_player_may_move_again(server, kept):
    _, bruno = await pair(kept, server.url, server.url)
    step = bruno.state["step"]
    await bruno.act(step, {"kind": "draw"})
    await hear(bruno, "error", code="illegal_action")
    await move(bruno)
    await hear(bruno, "state", step=step + 1)


@pytest.mark.parametrize(
    ("code", "name", "error"),
    [("22222222", "Bruno", "no_such_table"), ("", "anna", "name_taken"), ("", "", "bad_message")],
)
async def test_a_refusal_to_seat_is_raised_with_its_code(server, kept, code, name, error):
    anna = await kept(await Connection.create(server.url, "Anna", 2))
    with pytest.raises(Refused) as refused:
        await Connection.join(anna.invite.at(code or anna.invite.code), name)
    assert refused.value.code == error


async def test_a_proxy_in_the_environment_is_not_used_for_loopback(
    server, relay, kept, monkeypatch
):
    for name in ("http_proxy", "https_proxy", "ws_proxy", "HTTPS_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{relay.port}")
    monkeypatch.setenv("no_proxy", "")
    for host in ("127.0.0.1", "localhost"):
        await kept(await Connection.create(f"{host}:{server.port}", "Anna", 2))
    assert relay.accepted == 0


@pytest.mark.parametrize(
    ("scheme", "listening", "said"),
    [
        ("http", True, "HTTP 403"),
        ("http", False, "does not answer"),
        ("socks5h", True, "SOCKS"),
        ("ftp", True, "address is wrong"),
    ],
)
async def test_a_proxy_that_is_in_the_way_is_named_as_the_cause(
    monkeypatch, scheme, listening, said
):
    async def refuse(reader, writer):
        await reader.read(1000)
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        port = proxy.sockets[0].getsockname()[1]
        monkeypatch.setenv("wss_proxy", f"{scheme}://me:secret@127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "")
        if not listening:
            proxy.close()
        with pytest.raises(ConnectionFailed, match=said) as failure:
            await Connection.create("wss://ladri.invalid", "Anna", 2)
    assert failure.value.reason == "proxy"
    assert "secret" not in str(failure.value)


async def test_an_authority_made_by_plain_openssl_is_trusted(start_server, tmp_path, kept):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for command in (
        f"req -x509 {key} -subj /CN=authority -keyout ca.key -out ca.pem",
        f"req -new {key} -subj /CN=server -addext subjectAltName=IP:127.0.0.1 -keyout key -out csr",
        "x509 -req -in csr -CA ca.pem -CAkey ca.key -copy_extensions copy -out cert",
    ):
        subprocess.run(["openssl", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    server = await start_server(cert=tmp_path / "cert", key=tmp_path / "key")
    trust = trusting(tmp_path / "ca.pem")
    assert (await kept(await Connection.create(server.url, "Anna", 2, ssl=trust))).seat == 0


async def test_a_private_authority_is_trusted_only_when_given(start_server, tmp_path, kept):
    authority = trustme.CA()
    pem = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = await start_server(cert=str(pem), key=str(pem))
    trust = ssl.create_default_context()
    authority.configure_trust(trust)
    for address in (f"https://127.0.0.1:{server.port}", f"127.0.0.1:{server.port}"):
        with pytest.raises(ConnectionFailed) as failure:
            await Connection.create(address, "Anna", 2)
        assert failure.value.reason == "certificate"
        table = await kept(await Connection.create(address, "Anna", 2, ssl=trust))
        assert table.invite.server == f"wss://127.0.0.1:{server.port}"


@asynccontextmanager
async def impostor(handler=None, **options):
    async with serve(handler, "127.0.0.1", 0, **options) as listener:
        yield f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}"


@pytest.mark.parametrize(("status", "reason"), [(404, "not_ladri"), (503, "busy")])
async def test_an_http_answer_fails_at_once_with_a_reason(status, reason):
    async with impostor(process_request=lambda socket, _: socket.respond(status, "")) as url:
        with pytest.raises(ConnectionFailed) as failure:
            await Connection.create(url, "Anna", 2)
    assert failure.value.reason == reason


async def test_a_server_that_talks_nonsense_is_given_up():
    async def babble(socket):
        await socket.send('{"type": "hello"}')

    async with impostor(babble) as url:
        with pytest.raises(ConnectionFailed) as failure:
            await Connection.create(url, "Anna", 2, codec=JSON)
    assert failure.value.reason == "garbled"


@pytest.mark.parametrize(("wait", "tries"), [(1, 3), (60_000, 1)])
@pytest.mark.parametrize("sitting", [False, True])
async def test_only_a_brief_refusal_is_waited_out(wait, tries, sitting):
    busy = {"type": "error", "code": "rate_limited", "message": "", "retry_after_ms": wait}
    answers = [busy, busy, {"type": "error", "code": "no_such_table", "message": ""}]

    async def crowded(socket):
        await socket.send(json.dumps(HELLO))
        async for _ in socket:
            await socket.send(json.dumps(answers.pop(0)))

    async with impostor(crowded) as url:
        with pytest.raises(Refused):
            if sitting:
                await Connection.join(f"{url}/t/ABCD2345", "Anna", codec=JSON)
            else:
                await Connection.ask(url, {"type": "peek", "table": "ABCD2345"}, codec=JSON)
    assert len(answers) == 3 - tries


async def test_an_older_server_is_named_as_such_and_sent_nothing():
    heard = []

    async def older(socket):
        await socket.send(json.dumps(HELLO | {"features": ["create", "join", "rematch_status"]}))
        heard.extend([frame async for frame in socket])

    async with impostor(older) as url:
        with pytest.raises(ConnectionFailed, match="older ladri") as failure:
            await Connection.create(url, "Anna", 2, codec=JSON)
    assert (failure.value.reason, heard) == ("old_server", [])


async def test_a_key_lists_its_games_and_resumes_them_in_a_language(server, relay, kept):
    key = "k" * 32
    made = await kept(await Connection.create(server.url, "Anna", 2, key=key, deck="quick"))
    await made.send({"type": "add_bot"})
    await hear(made, "state")
    [game] = (await Connection.ask(server.url, {"type": "list_games", "key": key}))["games"]
    invite = Invite(relay.url, game["table"])
    table = await kept(await Connection.resume(invite, key=key, language="it"))
    relay.cut()
    await hear(table, "link", up=True)
    assert (game["deck"], table.seat, table.cards["ring"]["name"]) == ("quick", 0, "Anello")


async def test_a_bad_certificate_is_never_a_reason_to_try_without_tls(start_server, tmp_path, kept):
    pem = tmp_path / "server.pem"
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    relay = await kept(Relay((await start_server(cert=str(pem), key=str(pem))).port))
    # An address with neither scheme nor port is tried with TLS first. A test needs its port.
    address = replace(Invite.parse("127.0.0.1"), server=f"wss://127.0.0.1:{relay.port}")
    with pytest.raises(ConnectionFailed) as failure:
        await Connection.create(address, "Anna", 2)
    assert (failure.value.reason, relay.accepted) == ("certificate", 1)


async def test_the_systems_own_authorities_are_trusted_by_default(
    start_server, tmp_path, monkeypatch
):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = await start_server(cert=str(pem), key=str(pem))

    def system_store(protocol):
        authority.configure_trust(context := ssl.SSLContext(protocol))
        return context

    monkeypatch.setattr("truststore.SSLContext", system_store)
    assert await Connection.ask(server.url, {"type": "ping"}) == {"type": "pong"}


async def test_a_create_whose_answer_is_lost_makes_one_table(server, kept):
    tables = []

    async def lose_the_first_answer(client):
        async with connect(server.url, proxy=None) as upstream:
            await client.send(await upstream.recv())  # hello
            await upstream.send(await client.recv())
            frames = [await upstream.recv() for _ in ("joined", "roster")]
            tables.append(json.loads(frames[0])["table"])
            if len(tables) > 1:
                for frame in frames:
                    await client.send(frame)
                await upstream.send(await client.recv())  # its share in the shuffle
                await client.send(await upstream.recv())
                await client.wait_closed()

    url = await kept(impostor(lose_the_first_answer))
    table = await kept(await Connection.create(url, "Anna", 2, codec=JSON))
    assert tables == [table.invite.code] * 2


async def test_closing_ends_the_iteration_and_leaves_no_task(server, relay):
    async with await Connection.create(relay.url, "Anna", 2) as table:
        relay.down = True
        relay.cut()
        await hear(table, "link", up=False)
    assert [message async for message in table] == []
    assert not [task for task in asyncio.all_tasks() if "Connection._" in repr(task.get_coro())]
