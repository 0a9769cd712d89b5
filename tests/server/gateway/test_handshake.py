"""Subprotocols, origins, listening and TLS."""

import asyncio
import socket
import ssl
from importlib.metadata import version
from types import SimpleNamespace

import pytest
import trustme
from websockets.exceptions import InvalidMessage, InvalidStatus

from protocol.codec import JSON, MSGPACK
from server.gateway.server import CannotStart


@pytest.mark.parametrize(
    ("offered", "codec"),
    [(None, JSON), (["chess", "ladri.v1.json"], JSON), (["ladri.v1.msgpack"], MSGPACK)],
)
async def test_any_path_upgrades_and_hello_comes_first(server, clients, offered, codec):
    anywhere = SimpleNamespace(url=f"{server.url}/games/healthz?x=1")
    hello = await (await clients.connect(anywhere, codec, subprotocols=offered)).receive()
    assert (hello["type"], hello["version"]) == ("hello", version("ladri"))
    assert hello["limits"]["frame_bytes"] == 16384
    # Outside programs look for these, so none may go.
    assert set(hello["features"]) >= {
        *("asked", "card_text", "chat_history", "held", "program", "reason", "rematch_status"),
        *("rules", "stand_ins", "wins", "language", "deck", "deck_text", "key", "list_games"),
    }


async def test_only_unknown_subprotocols_get_400_naming_ours(server, clients):
    with pytest.raises(InvalidStatus) as refused:
        await clients.connect(server, subprotocols=["ladri.v9.xml"])
    assert refused.value.response.status_code == 400
    assert b"ladri.v1.msgpack and ladri.v1.json" in refused.value.response.body


@pytest.mark.parametrize(
    ("public_url", "site"),
    [(None, "127.0.0.1"), ("wss://example.org:8443/x", "example.org"), ("ws://[::1]", "localhost")],
)
async def test_a_socket_knows_the_servers_name(start_server, clients, public_url, site):
    server = await start_server(public_url=public_url)
    await (await clients.connect(server, additional_headers={"Cookie": "x" * 9000})).drain()
    assert [websocket.site for websocket in server.websockets] == [site]


async def test_origins_keep_out_other_pages_but_not_terminals_or_our_own(start_server, clients):
    server = await start_server(origins=("https://friends.example",))
    for origin in (None, "https://friends.example", f"http://127.0.0.1:{server.port}"):
        await (await clients.connect(server, origin=origin)).drain()
    with pytest.raises(InvalidStatus, match="403"):
        await clients.connect(server, origin="https://strangers.example")


async def test_ipv4_and_ipv6_share_one_port_where_there_is_ipv6(start_server, clients):
    server = await start_server(host=None)
    hosts = ["127.0.0.1", "[::1]"] if has_ipv6() else ["127.0.0.1"]
    for host in hosts:
        client = await clients.connect(SimpleNamespace(url=f"ws://{host}:{server.port}"))
        assert (await client.receive())["type"] == "hello"


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


async def test_a_machine_without_ipv6_still_starts(start_server, clients, monkeypatch):
    create = socket.create_server

    def ipv4_only(address, family, **more):
        if family == socket.AF_INET6:
            raise OSError(97, "Address family not supported by protocol")
        return create(address, family=family, **more)

    monkeypatch.setattr(socket, "create_server", ipv4_only)
    assert await clients.create(await start_server(host=None))


async def test_a_server_on_loopback_keeps_its_port_where_a_wildcard_could_share_it(
    server, start_server, monkeypatch, tmp_path
):
    create = socket.create_server

    def as_on_macos(address, **more):
        return create(("127.0.0.1", 0) if address[0] in ("0.0.0.0", "::") else address, **more)

    monkeypatch.setattr(socket, "create_server", as_on_macos)
    with pytest.raises(CannotStart, match="in use"):
        await start_server(host="0.0.0.0", port=server.port, db=tmp_path / "other.sqlite")


async def test_an_aborted_connection_does_not_stop_the_listener(start_server, clients, monkeypatch):
    loop, failures = asyncio.get_running_loop(), [OSError(22, "as Windows has it", None, 64)]
    accept = loop.sock_accept

    async def flaky(listener):
        if failures:
            raise failures.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", flaky)
    assert await clients.create(await start_server())
    assert not failures


async def test_tls(start_server, clients, tmp_path):
    authority, trusting, pem = trustme.CA(), ssl.create_default_context(), tmp_path / "both.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.configure_trust(trusting)
    server = await start_server(cert=pem)
    client = await clients.connect(server, ssl=trusting)
    assert server.url.startswith("wss://")
    await client.ask("create", "joined", name="Anna", seats=2)
    with pytest.raises((InvalidMessage, ConnectionError)):
        await clients.connect(SimpleNamespace(url=server.url.replace("wss", "ws")))


@pytest.mark.parametrize("fault", ["another key", "no key", "cut short", "empty"])
async def test_a_bad_certificate_stops_the_start(start_server, tmp_path, fault):
    """It must never fall back to plain text, in which tokens would cross the network."""
    ours, other = (trustme.CA().issue_cert("127.0.0.1") for _ in range(2))
    certificate, key = ours.cert_chain_pems[0].bytes(), ours.private_key_pem.bytes()
    contents = {
        "another key": other.private_key_pem.bytes() + certificate,
        "no key": certificate,
        "cut short": key + certificate[:-200],
        "empty": b"",
    }
    (tmp_path / "both.pem").write_bytes(contents[fault])
    with pytest.raises(CannotStart, match="PEM certificate"):
        await start_server(cert=tmp_path / "both.pem")


async def test_each_reason_not_to_start_is_named(start_server, server, tmp_path):
    other = tmp_path / "other.sqlite"
    for settings, reason, words in [
        ({"port": server.port, "db": other}, "port_taken", f"port {server.port} is in use"),
        ({}, "db_in_use", "another ladri server"),
        ({"cert": tmp_path / "none.pem", "db": other}, "other", "No such file"),
        ({"cert": server.settings.db, "db": other}, "other", "PEM"),
        ({"key": tmp_path / "key.pem", "db": other}, "other", "needs --cert"),
    ]:
        with pytest.raises(CannotStart, match=words) as refused:
            await start_server(**settings)
        assert refused.value.reason == reason
    assert not other.exists()
