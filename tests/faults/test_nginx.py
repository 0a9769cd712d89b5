"""The configurations in the docs, in real nginx."""

import asyncio
import re
import ssl
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import trustme
from websockets.exceptions import InvalidStatus

from client_cli import Connection
from protocol import make_action
from tests.processes import ServerProcess
from tests.programs import documented, free_port, nginx


async def play(connection):
    async for message in connection:
        if message["type"] == "state" and message["result"]:
            return message["result"]
        if message["type"] == "state" and message["offers"]:
            await connection.act(message["step"], make_action(message["offers"][0]))
    return None


@pytest.mark.parametrize(("page", "prefix"), [("operating.md", "/games/ladri"), ("cluster.md", "")])
async def test_the_page_is_served_and_the_metrics_are_not(start_server, tmp_path, page, prefix):
    def fetch(path, **headers):
        request = Request(f"http://127.0.0.1:{port}{prefix}{path}", headers=headers)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=20) as response:
                return response.status, urlsplit(response.url).path or "/", response.read()[:15]
        except HTTPError as error:
            with error:
                return error.code

    port, server = free_port(), await start_server(public_url=f"wss://example.org{prefix}")
    block = documented(page, "nginx", {":7171": f":{server.port}"})
    block = re.sub(r"listen .*;", f"listen 127.0.0.1:{port};", block)
    block = re.sub(r"ssl_certificate.*;|server \S+:717[23] .*;", "", block)
    with nginx(tmp_path, port, block):
        cookies = {"Cookie": "x" * 9000} if prefix else {}
        front = await asyncio.to_thread(fetch, "", **cookies)
        assert front == (200, f"{prefix}/", b"<!doctype html>")
        for path in ("/metrics", "/x/metrics?x", "//metrics"):
            assert await asyncio.to_thread(fetch, path, **{"X-Forwarded-For": "127.0.0.1"}) == 403


@pytest.mark.slow
async def test_a_game_with_tls_a_prefix_a_short_idle_timeout_and_a_restart(tmp_path, clients):
    authority, trusting, port = trustme.CA(), ssl.create_default_context(), free_port()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "fullchain.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    authority.configure_trust(trusting)
    url = f"wss://127.0.0.1:{port}/games/ladri"
    flags = ["--trusted-proxy", "--public-url", url, "--ping-interval", 0.4]
    with ServerProcess(tmp_path / "db", *flags, "--max-connections-per-address", 3) as server:
        changes = {
            "443": f"127.0.0.1:{port}",
            "/etc/ssl/ladri": tmp_path,
            ":7171": f":{server.port}",
            "60s": "1s",
        }
        with nginx(tmp_path, port, documented("operating.md", "nginx", changes)):
            anna = await Connection.create(url, "Anna", 2, ssl=trusting)
            invite = (await anext(anna))["invite"]
            assert invite == str(anna.invite) == f"{url}/t/{anna.invite.code}"

            proxy = SimpleNamespace(url=invite)
            quiet = await clients.connect(proxy, ssl=trusting)
            await quiet.ask("watch", "roster", table=anna.invite.code)
            await asyncio.sleep(1.5)  # nginx's clock cannot be injected
            assert await quiet.drain() == []

            bruno = await Connection.join(invite, "Bruno", ssl=trusting)
            with pytest.raises(InvalidStatus, match="429"):  # forwarded, so not exempt
                await clients.connect(proxy, ssl=trusting)
            await asyncio.to_thread(server.stop)
            await asyncio.to_thread(server.start)
            async with anna, bruno:
                one, two = await asyncio.gather(play(anna), play(bruno))
            assert one == two is not None
