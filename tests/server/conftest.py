"""The application in this process, on each kind of database."""

import pytest

from cantilena.server.db.schema import open_database
from cantilena.server.settings import Settings
from tests.server.clients import Client
from tests.servers import OWNER, TOKEN, Postgres


@pytest.fixture(scope="session")
def postgres():
    try:
        server = Postgres()
    except FileNotFoundError as error:
        pytest.skip(str(error))
    with server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/cantilena.db"
    else:
        server = request.getfixturevalue("postgres")
        yield (url := server.new_database())
        server.drop_database(url)


@pytest.fixture
def settings(database_url, tmp_path):
    return Settings(_env_file=None, data_dir=tmp_path, database_url=database_url, token=TOKEN)


@pytest.fixture
def engine(settings):
    engine = open_database(settings.database)
    yield engine
    engine.dispose()


@pytest.fixture
def client(settings, engine):
    """The owner."""
    with Client(settings, engine, OWNER) as client:
        yield client


@pytest.fixture
def stranger(settings, engine):
    """A caller with no token."""
    with Client(settings, engine) as client:
        yield client
