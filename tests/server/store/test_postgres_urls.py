"""What psql connects to, ladri connects to, or says why not."""

import asyncio

import pytest
import trustme

from server.store.base import CannotOpen, Row
from server.store.factory import open_store
from tests.programs import Postgres, free_port, pgbouncer
from tests.server.store.databases import make, sql


async def works(url):
    """Returns the server's answer to whether the link is encrypted."""
    store = await open_store(url)
    try:
        assert await store.read(await make(store, "A"), 0) == [b"made"]
        return (await store._pool.read("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))[
            0
        ][0]
    finally:
        await store.close()


async def test_through_pgbouncer_moves_are_saved_notices_heard_and_settings_kept(postgres):
    url, hints = postgres.new_database(), asyncio.Queue()
    with pgbouncer(postgres) as port:
        one, two = [await open_store(url.replace(f":{postgres.port}", f":{port}")) for _ in "12"]
        running = [
            asyncio.create_task(store.peers.run(hints.put_nowait, print, print))
            for store in (one, two)
        ]
        while len(await sql(url, "SELECT FROM nodes")) < 2:
            await asyncio.sleep(0.01)
        table = await make(one, "A")
        assert await one.append(Row(table, 2, b"move", 100))
        one.peers.hint(table)
        assert (await hints.get(), await two.read(table, 1)) == ([table], [b"move"])
        assert (await one._pool.read("SHOW statement_timeout"))[0][0] == "2400ms"
        for task, store in zip(running, (one, two), strict=True):
            task.cancel()
            await store.close()


async def test_a_host_that_accepts_and_stays_silent_is_passed_over_and_not_asked_again(postgres):
    accepted, url = [], postgres.new_database()
    async with await asyncio.start_server(
        lambda _, link: accepted.append(link), "127.0.0.1"
    ) as mute:
        await works(
            url.replace("@", f"@127.0.0.1:{mute.sockets[0].getsockname()[1]},")
            + "?connect_timeout=1"
        )
        (link,) = accepted
        link.close()


async def test_each_way_of_writing_a_url_is_taken(postgres):
    url, port, closed = postgres.new_database(), postgres.port, free_port()
    name = url.rpartition("/")[2]
    for variant in [
        f"{url}?connect_timeout=10&channel_binding=prefer&gssencmode=disable&sslsni=1",
        f"{url}?keepalives=1&keepalives_idle=30&application_name=mine&client_encoding=auto",
        f"{url}?options=-c%20work_mem%3D8MB&channel_binding=disable&connect_timeout=0",
        f"postgres://ladri:p%40ss@127.0.0.1:{closed},[::1]:{closed},127.0.0.1:{port}/{name}",
        f"postgresql:///{name}?user=ladri&host=127.0.0.1,127.0.0.1&port={closed},{port}",
    ]:
        await works(variant)


async def test_of_several_hosts_one_that_cannot_write_is_passed_over(postgres):
    url = postgres.new_database()
    await sql(
        url, f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only = on"
    )
    with pytest.raises(CannotOpen, match=r"read.write.*the next host"):
        await open_store(url.replace("@", f"@127.0.0.1:{postgres.port},"))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("channel_binding=require", "cannot honour channel_binding=require"),
        ("gssencmode=require", "cannot honour gssencmode"),
        ("require_auth=scram-sha-256", "cannot honour require_auth"),
        ("sslmode=verify-full", "root certificate file .* does not exist"),
        ("sslmode=verify-full&sslrootcert=absent.pem", "cannot read absent.pem"),
        ("sslmode=require&sslrootcert=system", "without sslmode=verify-full"),
        ("sslmode=require", "rejected SSL"),
        ("ssl=true", "rejected SSL"),
        ("sslmode=strong", "sslmode.* must be one of"),
        ("connect_timeout=soon", "not a valid"),
        ("no_such_thing=1", "no_such_thing"),
    ],
)
async def test_what_cannot_be_honoured_is_refused_by_name(
    postgres, monkeypatch, tmp_path, query, cause
):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(CannotOpen, match=cause) as refused:
        await open_store(f"postgresql://ladri:hunter2@127.0.0.1:{postgres.port}/postgres?{query}")
    assert "hunter2" not in str(refused.value)


async def test_a_demand_in_the_environment_is_not_ignored_either(postgres, monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(CannotOpen, match="channel_binding"):
        await open_store(postgres.new_database())


@pytest.mark.slow
async def test_verify_full_takes_the_right_authority_and_no_other(tmp_path, monkeypatch):
    right, wrong = trustme.CA(), trustme.CA()
    right.cert_pem.write_to_path(tmp_path / "right.pem")
    wrong.cert_pem.write_to_path(tmp_path / "wrong.pem")
    with Postgres(right.issue_cert("127.0.0.1")) as postgres:
        url = postgres.new_database() + "?sslmode=verify-full&sslrootcert="
        for named in (True, False):
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "right.pem"))
            assert await works(url + (f"{tmp_path}/right.pem" if named else "system"))
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "wrong.pem"))
            with pytest.raises(CannotOpen, match="certificate verify failed"):
                await works(url + (f"{tmp_path}/wrong.pem" if named else "system"))
