"""Plain HTTP."""

import asyncio
import gzip
import logging
import sys
from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers

from server.game.deck_file import built_in
from server.gateway.addresses import AddressReader
from server.gateway.settings import Settings
from server.words import rulebook
from tests.wire import advance

LOOPBACK = (ip_network("127.0.0.0/8"),)


async def exchange(server, request):
    """The status, the head and the body of the response."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(request)
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    body = gzip.decompress(body) if b"Content-Encoding: gzip" in head else body
    return int(head.split()[1]), head.decode(), body.decode()


async def fetch(server, path, *headers, method="GET", body=""):
    lines = [f"{method} {path} HTTP/1.1", "Host: here", *headers, "", body]
    return await exchange(server, "\r\n".join(lines).encode())


async def test_plain_http_works_under_any_prefix(server, clients):
    await advance(await clients.game(server), 3)
    assert (await fetch(server, "/games/ladri/healthz?probe"))[::2] == (200, "ok\n")
    assert (await fetch(server, "/healthz", method="HEAD"))[::2] == (200, "")
    assert (await fetch(server, "/schema/../../etc/passwd"))[0] == 404
    assert (await fetch(server, "/x#/metrics"))[0] == 400
    assert "text/plain" in (await fetch(server, "/schema/ladri.d.ts"))[1]
    assert '"$defs"' in (await fetch(server, "/a/schema/client-message.json"))[2]
    status, head, page = await fetch(server, "/a/t/ANYTHING", "Accept-Encoding: br, gzip")
    assert (status, "Content-Security-Policy" in head, "gzip" in head) == (200, True, True)
    assert page.startswith("<!doctype html>")
    metrics = set((await fetch(server, "/metrics"))[2].splitlines())
    assert {"ladri_connections 2.0", "ladri_tables_loaded 1.0", "ladri_moves_total 3.0"} <= metrics
    if sys.platform == "linux":
        assert any(line.startswith("process_open_fds ") for line in metrics)


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Content-Length: 0", ""),
        ("Content-Length: 100000", "x" * 100_000),
        ("Transfer-Encoding: chunked", "1\r\nx\r\n0\r\n\r\n"),
    ],
    ids=["empty", "long", "chunked"],
)
async def test_a_request_with_a_body_gets_405(server, header, body):
    status, head, _ = await fetch(server, "/", header, method="POST", body=body)
    assert (status, "Allow: GET, HEAD" in head) == (405, True)


async def test_a_request_may_have_32_kib_and_128_headers(server):
    room = 32 * 1024 - len("GET / HTTP/1.1\r\nHost: here\r\nCookie: \r\n\r\n")
    assert (await fetch(server, "/", "Cookie: " + "x" * room))[0] == 200
    assert (await fetch(server, "/", "Cookie: " + "x" * (room + 1)))[0] == 431
    assert (await fetch(server, "/", *["Cookie: a-cookie"] * 127))[0] == 200
    assert (await fetch(server, "/", *["Cookie: a-cookie"] * 128))[0] == 431


@pytest.mark.parametrize(
    "nonsense",
    [
        b"\x16\x03\x01\x02\x00",
        b"?\r\n\r\n",
        b"GET /\xe9 HTTP/1.0\r\n\r\n",
        b"GET / HTTP/1.0\nA: \x01\n\n",
    ],
)
async def test_nonsense_gets_400(server, nonsense):
    assert (await exchange(server, nonsense))[0] == 400


async def test_a_client_that_closes_its_half_still_gets_its_page(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"GET /healthz HTTP/1.0\r\n\r\n")
    writer.write_eof()
    assert (await reader.read()).endswith(b"ok\n")
    writer.close()


async def test_the_public_url_leads_to_the_front_page_without_its_slash(start_server):
    server = await start_server(public_url="wss://example.org/games/ladri")
    status, head, _ = await fetch(server, "/games/ladri?from=chat")
    assert (status, "Location: ./ladri/" in head.splitlines()) == (302, True)
    assert (await fetch(server, "/games/other"))[0] == 404


async def test_the_rulebook_is_that_of_a_table_a_deck_or_the_server(start_server, clients):
    server = await start_server(deck=built_in("classic"))
    host = await clients.create(server, deck="quick", language="it")
    for path, language, deck in [
        (host.joined["rulebook"], "it", "quick"),
        (f"rules?table={host.table.lower()}&language=xx", "en", "quick"),
        ("rules?deck=standard&language=it-CH", "it", "standard"),
        ("rules", "en", "classic"),
    ]:
        status, head, page = await fetch(server, f"/a/{path}")
        assert (status, page) == (200, rulebook(language, built_in(deck)))
        assert "default-src 'none'" in head
    assert (await fetch(server, "/rules?deck=../x"))[0] == 404


async def test_a_wrong_code_for_the_rulebook_is_a_guess(start_server, clients):
    server = await start_server(guesses_per_minute=1, trusted_proxies=LOOPBACK)
    host, stranger = await clients.create(server), "X-Forwarded-For: 203.0.113.1"
    paths = ["/rules?table=%00%ff", f"/rules?table={host.table}", "/rules"]
    assert [(await fetch(server, path, stranger))[0] for path in paths] == [404, 429, 200]


async def test_the_metrics_are_refused_through_a_proxy(start_server):
    server = await start_server(trusted_proxies=LOOPBACK)
    status, _, body = await fetch(server, "/a/metrics", "X-Forwarded-For: 127.0.0.1")
    assert (status, "ladri_" in body) == (403, False)


@pytest.mark.parametrize(
    ("peer", "headers", "allowed"),
    [
        ("::1", {}, True),
        ("10.1.2.3", {}, True),
        ("192.168.1.2", {}, False),
        ("127.0.0.1", {"X-Forwarded-For": "10.1.2.3"}, True),
        ("127.0.0.1", {"X-Forwarded-For": "10.1.2.3, 203.0.113.1"}, False),
        ("127.0.0.1", {"X-Real-IP": "10.1.2.3"}, False),
        ("203.0.113.1", {"X-Forwarded-For": "10.1.2.3"}, False),
        ("10.1.2.3", {"X-Forwarded-For": "203.0.113.1"}, False),
    ],
)
def test_who_may_see_the_metrics(peer, headers, allowed):
    settings = Settings(db="", trusted_proxies=LOOPBACK, metrics_from=(ip_network("10.0.0.0/8"),))
    assert AddressReader(settings).may_see_metrics(peer, Headers(headers)) == allowed


async def test_an_unreadable_forwarded_address_is_logged_once(start_server, caplog):
    server = await start_server(trusted_proxies=LOOPBACK)
    for text in ("unknown", "_hidden"):
        assert (await fetch(server, "/healthz", f"X-Forwarded-For: {text}"))[0] == 200
    (warning,) = [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert "X-Forwarded-For" in warning.message
