import pytest

from cantilena.formats import read_files
from cantilena.starters import STARTERS


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_reads_whole(name):
    reading = read_files(STARTERS[name].files())
    assert reading.problems == []
    assert len(reading.melodies) > 300


def test_the_chorales_are_sopranos_even_under_horns_and_violins():
    reports = read_files(STARTERS["bach"].files()).reports
    chosen = [part.name for one in reports for part in one.parts if part.id == one.part]
    assert sum(name.lower().startswith("s") for name in chosen) > 0.98 * len(reports)
