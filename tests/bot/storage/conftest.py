import pytest

from bot.storage.database import Database


@pytest.fixture
def settings(either_database):
    return {"database": either_database}


@pytest.fixture
async def database(config):
    opened = await Database.open(config.database)
    yield opened
    await opened.close()
