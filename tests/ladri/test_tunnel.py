"""The tunnel alone. cloudflared is a shell script that prints what the real one's source does."""

import asyncio
import socket
import sys

import psutil
import pytest

from ladri.hosting import tunnel
from ladri.hosting.tunnel import TunnelError, quick_tunnel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")

URL = "https://four-odd-words-here.trycloudflare.com"
ADDRESS = f"echo 'T INF |  {URL}  |'"
CONNECTED = "echo 'T INF Registered tunnel connection connIndex=0'"


@pytest.fixture
def cloudflared(tmp_path, monkeypatch):
    monkeypatch.setattr(tunnel, "DNS_DELAY", 0)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("a name was looked up"))
    monkeypatch.chdir(tmp_path)

    def opening(*lines):
        program = tmp_path / "cloudflared"
        program.write_text("\n".join(["#!/bin/sh", *lines, ""]))
        program.chmod(0o755)
        return quick_tunnel(str(program), 7171)

    return opening


async def test_it_avoids_quic_and_ends_what_a_wrapper_script_started(cloudflared, tmp_path):
    wrapper = 'echo "$@" > flags', "sleep 100 &", "echo $! > child", ADDRESS, CONNECTED, "wait"
    async with cloudflared(*wrapper) as opened:
        assert opened.url == URL
        child = psutil.Process(int((tmp_path / "child").read_text()))
    assert "--protocol http2" in (tmp_path / "flags").read_text()
    assert not child.is_running()


async def test_the_address_is_held_back_until_its_name_should_resolve(cloudflared, monkeypatch):
    monkeypatch.setattr(tunnel, "DNS_DELAY", 100)
    with pytest.raises(TunnelError, match="lost") as failure:
        async with cloudflared(ADDRESS, CONNECTED, "echo 'T ERR lost'"):
            pass
    assert failure.value.reason == "failed"


async def test_a_tunnel_that_never_connects_gives_no_address(monkeypatch):
    monkeypatch.setattr(tunnel, "OPEN_TIMEOUT", 0.01)
    output = asyncio.StreamReader()
    output.feed_data(f"T INF |  {URL}  |\nT ERR Unable to establish connection\n".encode())
    with pytest.raises(TunnelError, match="Unable") as failure:
        await tunnel.Tunnel(output).open()
    assert failure.value.reason == "unconfirmed"
