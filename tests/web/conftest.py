import pytest

from tests.web.browser import chromium, devices


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def device(browser):
    with devices(browser) as device:
        yield device
