"""What the docs promise of a PostgreSQL URL, which asyncpg reads."""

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
        ((ssl,),) = await store.db.read("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
        return ssl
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
        assert (await one.db.read("SHOW statement_timeout"))[0][0] == "2400ms"
        for task, store in zip(running, (one, two), strict=True):
            task.cancel()
            await store.close()


async def test_each_way_of_writing_a_url_is_taken(postgres):
    url, port, closed = postgres.new_database(), postgres.port, free_port()
    name = url.rpartition("/")[2]
    for variant in [
        f"{url}?application_name=mine&options=-c%20work_mem%3D8MB&sslmode=disable",
        f"postgres://ladri:p%40ss@127.0.0.1:{closed},127.0.0.1:{port}/{name}",
        f"postgresql:///{name}?user=ladri&host=127.0.0.1,127.0.0.1&port={closed},{port}",
    ]:
        await works(variant)


async def test_of_several_hosts_one_that_cannot_write_is_passed_over(postgres):
    url = postgres.new_database()
    await sql(
        url, f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only = on"
    )
    with pytest.raises(CannotOpen, match=r"read.write"):
        await open_store(url.replace("@", f"@127.0.0.1:{postgres.port},"))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("channel_binding=require", "channel_binding"),
        ("connect_timeout=10", "connect_timeout"),
        ("sslmode=verify-full", "root certificate file .* does not exist"),
        ("sslmode=verify-full&sslrootcert=absent.pem", "No such file"),
        ("sslmode=require", "rejected SSL"),
        ("sslmode=strong", "sslmode.* must be one of"),
        ("hunter2", "not a valid"),
    ],
)
async def test_what_cannot_be_honoured_is_refused_with_its_cause(
    postgres, monkeypatch, tmp_path, query, cause
):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(CannotOpen, match=cause) as refused:
        await open_store(f"postgresql://ladri:hunter2@127.0.0.1:{postgres.port}/postgres?{query}")
    assert "hunter2" not in str(refused.value)


@pytest.mark.slow
async def test_verify_full_takes_the_right_authority_and_no_other(tmp_path):
    right, wrong = trustme.CA(), trustme.CA()
    right.cert_pem.write_to_path(tmp_path / "right.pem")
    wrong.cert_pem.write_to_path(tmp_path / "wrong.pem")
    with Postgres(right.issue_cert("127.0.0.1")) as postgres:
        url = postgres.new_database() + "?sslmode=verify-full&sslrootcert="
        assert await works(f"{url}{tmp_path}/right.pem")
        with pytest.raises(CannotOpen, match="certificate verify failed"):
            await works(f"{url}{tmp_path}/wrong.pem")
