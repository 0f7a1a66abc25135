import socket

import pytest
from typer.testing import CliRunner

from cantilena.cli import app
from cantilena.errors import CantilenaError
from tests.servers import Server


@pytest.fixture
def cantilena(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, data_dir="data"):
        variables = {"DATA_DIR": data_dir, "DATABASE_URL": None, "TOKEN": None}
        env = {f"CANTILENA_{name}": value for name, value in variables.items()}
        return CliRunner().invoke(app, arguments, env=env, catch_exceptions=False).stdout.strip()

    return run


def test_the_token_is_kept_privately_until_it_is_rotated(cantilena, tmp_path):
    first = cantilena("token")
    assert len(first) >= 32
    assert cantilena("token") == first != cantilena("token", "--rotate")
    assert (tmp_path / "data/cantilena.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("command", [("token", "--rotate"), ("backup", "monday")])
def test_a_database_that_is_missing_is_not_made_and_then_acted_on(cantilena, tmp_path, command):
    with pytest.raises(CantilenaError, match="no such database"):
        cantilena(*command)
    assert not any(tmp_path.iterdir())


def test_a_restored_database_has_a_token_of_its_own(cantilena, tmp_path):
    token = cantilena("token")
    cantilena("backup", "monday")
    cantilena("restore", "monday", data_dir="other")
    assert (tmp_path / "other/cantilena.db").exists()
    assert cantilena("token", data_dir="other") != token


def test_a_port_that_is_taken_is_named(tmp_path):
    server = Server(tmp_path)
    port = server.client.base_url.port
    server.is_up = lambda: False
    with socket.create_server(("127.0.0.1", port)), pytest.raises(AssertionError):
        server.start()
    assert server.log.startswith(f"Error: cannot listen on 127.0.0.1, port {port}: ")
