import os
from contextlib import AsyncExitStack
from functools import partial

import pytest

from server.gateway.server import running
from server.gateway.settings import Settings
from tests.clock import FakeClock
from tests.programs import Postgres
from tests.wire import Clients


@pytest.fixture
async def start_server(tmp_path):
    """Starts real servers in this test's event loop. They stop when the test ends."""
    async with AsyncExitStack() as stack:

        async def start(clock=None, **settings):
            defaults = {"db": tmp_path / "ladri.sqlite", "host": "127.0.0.1", "port": 0}
            settings = Settings(**defaults | {"bot_delay": 0} | settings)
            return await stack.enter_async_context(running(settings, clock))

        yield start


@pytest.fixture
async def server(start_server):
    return await start_server()


@pytest.fixture
async def clients(start_server):  # asked for only so that the clients go before the servers do
    opened = Clients()
    yield opened
    opened.cut()


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def start_timed(start_server, clock):
    """Starts servers on the fake clock, which leaves no time for pongs, and refills no budget."""
    return partial(start_server, clock, ping_interval=10**9, work_per_address=10**6)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as started:
        yield started


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=4, help="how often the fault test kills a server")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"a test may not skip in CI: {report.longrepr}"
    return report
