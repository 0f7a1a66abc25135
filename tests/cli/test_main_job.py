"""The command line as a user runs it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from cantilena.files import save_all
from tests.melodies import wandering_tunes


@pytest.fixture
def cantilena(tmp_path):
    save_all(wandering_tunes(12), tmp_path / "steps", "midi")
    save_all(wandering_tunes(12, steps=(-4, -3, 3, 4)), tmp_path / "leaps", "midi")
    (tmp_path / "empty.mid").touch()

    def run(line, status=0):
        command = [Path(sys.executable).with_name("cantilena"), *line.split()]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return json.loads(result.stdout) if "--json" in line else result.stdout + result.stderr

    return run


def test_train_compose_and_recognise(cantilena):
    assert cantilena("train steps empty.mid -o steps.model --json")["melodies"] == 12
    cantilena("train leaps/ -o leaps.model")
    composed = cantilena("generate steps.model -n 2 --seed 1 --bars 8 -o new --json")["melodies"]
    saved = cantilena("inspect new --json")["melodies"]
    assert sorted(str(one["notes"]) for one in saved) == sorted(
        str(one["notes"]) for one in composed
    )
    results = cantilena("recognize new --model leaps.model --model steps.model --json")["results"]
    assert [result["style"] for result in results] == ["steps", "steps"]


def test_converting_twice_replaces_nothing(cantilena, tmp_path):
    for _ in range(2):
        cantilena("convert steps --to abc -o book")
    assert len(list((tmp_path / "book").iterdir())) == 24
    assert "Melodies: 24. Distinct tunes: 12." in cantilena("inspect book --details")


def test_inspect_reports_problems_when_nothing_reads(cantilena):
    reply = cantilena("inspect empty.mid --json", status=1)
    assert (reply["melodies"], reply["problems"][0]["source"]) == ([], "empty.mid")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train nowhere -o a.model", "nowhere"),
        ("train steps -a ktsi --set q=4 -o a.model", "q: unknown"),
        ("train steps -a markov -o a.model", "choose from mixture"),
        ("convert steps --to pdf -o out", "choose from midi"),
        ("generate empty.mid", "empty.mid: not a Cantilena model"),
    ],
)
def test_bad_input_gets_a_message(cantilena, line, message):
    assert message in cantilena(line, status=1)


def test_help_loads_none_of_the_library():
    code = "import sys, cantilena.cli; print({'numpy', 'pydantic', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
