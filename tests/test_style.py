import io
import json
import zipfile

import numpy as np
import pytest

from cantilena.errors import InputError
from cantilena.style import Style, load, train
from tests.melodies import wandering_tunes


@pytest.fixture(scope="module")
def model_file():
    return train(wandering_tunes(5), "ktsi").to_bytes()


def rewritten(data, name, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


def test_a_style_is_named_after_its_file(tmp_path):
    train(wandering_tunes(5), "ktsi", k=2).save(tmp_path / "new" / "reels.model")
    style = load(tmp_path / "new" / "reels.model")
    assert (style.name, style.recipe.parameters["k"], len(style.melodies)) == ("reels", 2, 5)


@pytest.mark.parametrize("kept", [0, 10, 1000, -30])
def test_a_truncated_file_is_named(model_file, tmp_path, kept):
    (tmp_path / "cut.model").write_bytes(model_file[:kept])
    with pytest.raises(InputError, match=r"cut\.model: not a Cantilena model, or damaged"):
        load(tmp_path / "cut.model")


def test_a_changed_byte_is_noticed_or_harmless(model_file):
    rng, refused = np.random.default_rng(0), 0
    for place in rng.integers(len(model_file), size=150):
        damaged = bytearray(model_file)
        damaged[place] ^= 1 << rng.integers(8)
        try:
            assert Style.from_bytes(bytes(damaged), "style").to_bytes() == model_file
        except InputError:
            refused += 1
    assert refused > 75


def test_a_newer_file_is_refused(model_file):
    newer = rewritten(
        model_file, "manifest.json", lambda text: json.dumps(json.loads(text) | {"version": 99})
    )
    with pytest.raises(InputError, match="newer Cantilena"):
        Style.from_bytes(newer, "style")


def test_pickled_arrays_are_refused(model_file):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}]))
    with pytest.raises(InputError, match="damaged"):
        Style.from_bytes(rewritten(model_file, "0.npy", lambda _: pickled.getvalue()), "style")


def test_no_melodies_is_an_error():
    with pytest.raises(InputError, match="no melodies"):
        train([], "ktsi")
