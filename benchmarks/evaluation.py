"""The grammatical-inference paper's whole table, on every core."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Row, seconds
from cantilena.evaluation import styles_by_folder, sweep, sweep_cells
from cantilena.formats import read_paths


def run(corpora: Path) -> Iterator[Row]:
    """Three algorithms in four notations, by 10-fold cross-validation of 300 melodies."""
    styles, _ = styles_by_folder(read_paths([corpora / "three-styles.zip"]).melodies)
    taken = seconds(partial(sweep, styles, sweep_cells(vary_k_and_a=False)), repeats=2)
    yield Row("The 12-cell, 10-fold recognition table", f"{taken:.1f} s", target="60 s")
