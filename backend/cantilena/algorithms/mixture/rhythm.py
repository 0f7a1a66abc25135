"""Which rest, duration and fermata come next, or whether the melody ends."""

import numpy as np

from cantilena.algorithms.mixture.page import Page, edge
from cantilena.algorithms.mixture.question import Question, echo, long_term, short_term
from cantilena.arrays import Float32Array, IntArray
from cantilena.melody import QUARTER
from cantilena.models.ppm import Opinions
from cantilena.representation.events import Column

_SCOUTS = [
    long_term("rhythm", "edge0 rhythm1"),
    short_term("rhythm", "edge0"),
]
_EXPERTS = [
    long_term("rhythm", each="rhythm", notes=8),
    long_term("rhythm", "edge_in_beat0 edge0", each="rhythm", notes=5),
    long_term("rhythm", "edge0 edge_in_four_bars0 bars0 rhythm1"),
    long_term("rhythm", "edge_in_phrase0 edge0 rhythm1"),
    long_term("rhythm", "rhythm1 degree1 edge0 interval1 interval2"),
    long_term("rhythm", "edge_in_beat0", each="step rhythm", notes=3),
    short_term("rhythm", each="rhythm", notes=6),
    short_term("rhythm", "edge_in_beat0 edge0 edge_in_four_bars0 rhythm1"),
]
_ECHOES = [
    echo("rhythm", "edge0 edge_in_four_bars0", each="rhythm", notes=8),
    echo("rhythm", "edge0", each="pitch rhythm", notes=5),
]


class RhythmQuestion(Question):
    """Its outcomes are the model's rhythms, then the end, then any other rhythm."""

    def outcomes(self, page: Page) -> int:
        return len(page.rhythms) + 2

    def asked(self, page: Page) -> IntArray:
        return np.arange(len(page.rows))

    def symbols(self, page: Page, attributes: list[int], candidates: IntArray) -> IntArray:
        return candidates[None]

    def odds(self, page: Page, scouts: Opinions) -> Float32Array:
        corpus, own = scouts.mass.swapaxes(0, 1)
        odds = corpus + own / 4 + (scouts.escape[:, :1] + 1e-3) / (10 * corpus.shape[1])
        odds[:, -2] = np.where(page.notes["index"] > 0, odds[:, -2] + 0.003, 1e-12)
        return np.asarray(odds)

    def cues(self, page: Page, candidates: IntArray) -> list[Column]:
        notes, rhythms = page.notes, page.rhythms
        real = candidates < len(rhythms)
        known = candidates * real
        rest, duration = rhythms.rests[known], rhythms.durations[known]
        bar, beat = notes["bar"][:, None], notes["beat"][:, None]
        onset = edge(notes)[:, None] + rest
        end = onset + duration
        length = np.log(duration / QUARTER).clip(-3, 3)
        of_notes = [
            length,
            np.abs(length - _last_length(page)[:, None]),
            rest > 0,
            rhythms.fermatas[known],
            onset % beat == 0,
            end % (QUARTER // 2) == 0,
            end % beat == 0,
            end % bar == 0,
            onset % bar + duration > bar,
        ]
        return [candidates == len(rhythms), np.stack(of_notes, axis=1) * real[:, None]]

    def situation(self, page: Page) -> list[Column]:
        notes, heard = page.notes, page.heard
        later, time = notes["index"] > 0, edge(notes)
        bars = time / notes["bar"]
        degree = np.where(later, page.before("degree"), -1)
        return [
            ~later,
            np.log1p(notes["index"].clip(max=400)) / 2 - 1.5,
            np.log1p(bars.clip(max=100)) - 2,
            np.cos(bars[:, None] * np.pi / [0.5, 1, 2, 4]),
            np.sin(bars[:, None] * np.pi / [0.5, 1, 2, 4]),
            np.log1p((page["edge_in_phrase"] * later / QUARTER).clip(max=64)) - 2,
            time % notes["beat"] == 0,
            heard.keyed,
            heard.metred,
            np.abs(heard.triple),
            _last_length(page),
            notes["last_fermata"],
            degree == 0,
            degree == 2,
            (notes["last_pitch"] - heard.compass[:, 1]).clip(-18, 18) / 6,
        ]


def _last_length(page: Page) -> Column:
    notes = page.notes
    last = np.where(notes["index"] > 0, notes["last_duration"], QUARTER)
    return np.asarray(np.log(last / QUARTER).clip(-3, 3))


RHYTHM = RhythmQuestion("rhythm", _SCOUTS, _EXPERTS, _ECHOES, candidates=8)
