import pytest

from server.store.factory import open_store


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "store.sqlite"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def store(db):
    opened = await open_store(db)
    yield opened
    await opened.close()
