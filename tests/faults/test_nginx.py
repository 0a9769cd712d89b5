"""The configurations in the docs, in real nginx."""

import asyncio
import re
import ssl
from types import SimpleNamespace
from urllib.parse import urlsplit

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
async def test_no_target_gets_past_the_rule_that_denies_metrics(tmp_path, page, prefix):
    """Behind it stands an echo, since the rule must hold whatever the server makes of a target."""

    async def echo(reader, writer):
        target = (await reader.readuntil(b"\r\n\r\n")).split()[1]
        writer.write(b"HTTP/1.0 200 OK\r\n\r\n" + target)
        writer.close()

    async def passed_on(target):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"GET {prefix}{target} HTTP/1.0\r\n\r\n".encode())
        head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        writer.close()
        return body if " 200 " in head.splitlines()[0] else ""

    async with await asyncio.start_server(echo, "127.0.0.1") as behind:
        port, upstream = free_port(), f":{behind.sockets[0].getsockname()[1]}"
        block = documented(page, "nginx", {":7171": upstream})
        block = re.sub(r"listen .*;", f"listen 127.0.0.1:{port};", block)
        block = re.sub(r"ssl_certificate.*;|server \S+:717[23] .*;", "", block)
        with nginx(tmp_path, port, block):
            assert await passed_on("/t/CODE?a=b") == f"{prefix}/t/CODE?a=b"
            for before in ("", "/x", "/x#", "/x%23", "/x%3F", "/x;", "/", "/x/..", "/x#?", "/x%2F"):
                for name in ("/metrics", "/metric%73", "%2Fmetrics"):
                    for after in ("", "?x", "#x", "%23", "%3Fx", "/.", "/x/.."):
                        seen = await passed_on(before + name + after)
                        assert not urlsplit(seen).path.endswith("/metrics")
                        assert "#" not in seen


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
