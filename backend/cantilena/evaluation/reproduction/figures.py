"""The MPSG paper's Figures 2 to 5, as SVG that reads on a light or a dark page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from cantilena.evaluation.counting import Distributions, Share

MIDDLE_C = 60
# Middle tones on no background have contrast with both white and near-black.
_INK, _COLOURS = "#767d87", ("#2f7fd8", "#d0661a")


def draw_figures(sides: Mapping[str, Distributions], folder: Path) -> None:
    """Write pitches.svg, durations.svg and pairs.svg, comparing two named sets of melodies."""
    with _figure(folder / "pitches.svg", 3) as figure:
        pitches = {name: side.pitches for name, side in sides.items()}
        _bars(figure, pitches, 1, -MIDDLE_C, "Semitones above middle C")
    with _figure(folder / "durations.svg", 3) as figure:
        durations = {name: side.durations for name, side in sides.items()}
        _bars(figure, durations, 4, 0, "Sixteenth notes")
    with _figure(folder / "pairs.svg", 4) as figure:
        panels = figure.subplots(1, 2, sharex=True, sharey=True, squeeze=False)[0]
        for axes, colour, (name, side) in zip(panels, _COLOURS, sides.items(), strict=True):
            first, second = np.array([pair.values for pair in side.pairs]).T - MIDDLE_C
            areas = [2000 * pair.share for pair in side.pairs]
            axes.scatter(first, second, areas, colour, marker="s", linewidths=0)
            axes.set(title=name, xlabel="First note, in semitones above middle C", aspect=1)
            axes.locator_params(integer=True, steps=[2, 4])
        panels[0].set_ylabel("Second note")


def _bars(
    figure: Figure, sides: Mapping[str, list[Share]], scale: int, shift: int, label: str
) -> None:
    axes = figure.subplots()
    for offset, colour, (name, shares) in zip((-0.2, 0.2), _COLOURS, sides.items(), strict=True):
        places = [one.values[0] * scale + shift + offset for one in shares]
        axes.bar(places, [one.share for one in shares], 0.4, color=colour, label=name)
    axes.set(xlabel=label, ylabel="Probability")
    axes.locator_params("x", integer=True, nbins=20)
    axes.legend(frameon=False)


@contextmanager
def _figure(path: Path, inches_high: float) -> Iterator[Figure]:
    with matplotlib.rc_context(
        {
            "text.color": _INK,
            "axes.edgecolor": _INK,
            "axes.labelcolor": _INK,
            "xtick.color": _INK,
            "ytick.color": _INK,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "svg.fonttype": "none",
            "svg.hashsalt": "cantilena",  # Ids are otherwise random, and would differ at each run.
        }
    ):
        figure = Figure((8, inches_high), layout="constrained")
        yield figure
        figure.savefig(path, transparent=True, metadata={"Date": None, "Creator": None})
