"""The configuration in docs/operating.md, in real nginx."""

import asyncio
import ssl
from types import SimpleNamespace

import pytest
import trustme
from websockets.exceptions import InvalidStatus

from client_cli import Connection
from protocol import make_action
from tests.processes import ServerProcess
from tests.programs import documented_nginx, free_port, nginx


async def play(connection):
    async for message in connection:
        if message["type"] == "state" and message["result"]:
            return message["result"]
        if message["type"] == "state" and message["offers"]:
            await connection.act(message["step"], make_action(message["offers"][0]))
    return None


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
        with nginx(tmp_path, port, documented_nginx("operating.md", changes)):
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
