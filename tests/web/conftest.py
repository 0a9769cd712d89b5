import pytest

from tests.processes import ServerProcess
from tests.web.browser import chromium, devices
from tests.web.script import PATH, TOKEN, Script


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def device(browser):
    with devices(browser) as device:
        yield device


@pytest.fixture(scope="session")
def process(tmp_path_factory):
    db = tmp_path_factory.mktemp("browser") / "db"
    with ServerProcess(db, "--stand-in-after", "0", "--lobby-grace", "600") as process:
        yield process


@pytest.fixture
def site(process):
    return f"http://127.0.0.1:{process.port}"


@pytest.fixture
def seated(device, site):
    """Gives a function that opens a scripted table by a seat link, with a game laid out."""

    def open_table(game, on=(), **admission):
        script = Script(device(**dict(on)), site, f"{PATH}#seat={TOKEN}")
        assert script.hear()["token"] == TOKEN
        script.admit(game, **admission)
        return script

    return open_table
