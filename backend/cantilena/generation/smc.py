"""Sampling a model under a plan by sequential Monte Carlo.

Several voices are written at once. Each note is drawn from the model's probabilities times the
plan's constraints and backward weights, and a voice is weighed by how much probability it had
left to draw from. Light voices give way to copies of heavy ones. The backward weights cancel out
along the way, so with more voices the draw tends to the model conditioned on the plan.
"""

import numpy as np

from cantilena.algorithms.contract import Model
from cantilena.arrays import BoolArray, FloatArray, IntArray
from cantilena.generation.borrowing import Concordance
from cantilena.generation.echoes import FREE
from cantilena.generation.pitching import SLIP, backward_weights
from cantilena.generation.plan import Plan
from cantilena.generation.voices import Voices
from cantilena.melody import Melody
from cantilena.progress import Progress

VOICES = 16
# The model judges the way into an echo or a given passage, but not the passage itself again.
_JOIN = 2


class Sampler:
    """One run. `max_borrowed` caps the notes in a row that may be found in `concordance`."""

    def __init__(
        self,
        model: Model,
        plan: Plan,
        intervals: FloatArray,
        concordance: Concordance,
        max_borrowed: int,
        rng: np.random.Generator,
        voices: int = VOICES,
    ) -> None:
        self._plan, self._rng = plan, rng
        self._concordance, self._max_borrowed = concordance, max_borrowed
        self._voices = Voices(model, plan, voices)
        self._ahead, self._next_echo = backward_weights(
            plan.allowed, plan.taste, plan.echoes, intervals
        )
        self._durations, self._pitches = np.zeros((2, voices, len(plan)), np.int64)
        self._rows = np.zeros(voices, np.int64)
        self._weights, self._promised = np.ones(voices), np.ones(voices)
        self._all = np.arange(voices)
        settled = (plan.echoes.pitch != FREE) | ((plan.allowed == 1).sum(axis=1) == 1)
        self._settled = np.append(settled, False)

    def run(self, progress: Progress) -> Melody | None:
        """A melody, or None if the cap on copying left no voice a way to go on."""
        plan = self._plan
        free = ~plan.given & (plan.echoes.pitch == FREE)
        judged = np.convolve(free, np.ones(_JOIN + 1))[: len(plan)] > 0
        for note in range(len(plan)):
            progress(note / len(plan))
            self._weights /= self._promised.clip(min=1e-100)
            self._promised = self._choose_durations(note, judged[note])
            self._promised *= self._choose_pitches(note, judged[note])
            if not self._weights.any():
                return None
            self._voices.advance(note, self._durations[:, note], self._pitches[:, note])
            self._weights /= self._weights.sum()
            if (self._weights**2).sum() * len(self._all) > 2 and note + 1 < len(plan):
                self._resample()
        if judged[-1]:
            self._weights *= self._voices.ending()
        voice = draw(self._weights[None, :], self._rng)[0]
        return plan.melody(self._durations[voice], self._pitches[voice])

    def _choose_durations(self, note: int, judged: bool) -> FloatArray:
        layer, source = self._plan.layers[note], self._plan.echoes.rhythm[note]
        if source != FREE:
            self._durations[:, note] = self._durations[:, source]
            return np.ones(len(self._all))
        ahead = chances = layer.ahead[self._rows]
        if judged:
            chances = ahead * self._tilted(self._voices.durations(note), layer.taste[self._rows])
        chosen = self._durations[:, note] = self._draw(chances)
        self._rows = layer.following[self._rows, chosen]
        return ahead[self._all, chosen]

    def _choose_pitches(self, note: int, judged: bool) -> FloatArray:
        plan, echo = self._plan, self._next_echo[note]
        known = echo != FREE and plan.echoes.pitch[echo] < note
        ahead = self._ahead[note, self._echoed(echo) if known else np.full_like(self._all, -1)]
        chances = plan.allowed[note] * ahead
        if plan.echoes.pitch[note] != FREE:
            follows = self._echoed(note)[:, None] == np.arange(len(plan.pitches))
            chances *= follows if plan.echoes.binding[note] else follows.clip(min=SLIP)
        if judged:
            expected = self._voices.pitches(note, self._durations[:, note])
            chances *= self._tilted(expected, plan.taste[note])
        chances *= ~self._copies(note)
        chosen = self._pitches[:, note] = self._draw(chances)
        return ahead[self._all, chosen].astype(np.float64)

    def _copies(self, note: int) -> BoolArray:
        """Voices by pitches: which would borrow too much, now or with the notes bound to follow."""
        plan, cap = self._plan, self._max_borrowed
        first, last = max(note - cap, 0), note
        while not self._settled[note] and last < note + cap and self._settled[last + 1]:
            if plan.echoes.pitch[last + 1] >= note:
                break
            last += 1
            echo = plan.echoes.pitch[last] != FREE
            self._pitches[:, last] = self._echoed(last) if echo else plan.allowed[last].argmax()
        if plan.given[first : last + 1].all():
            return np.zeros(1, np.bool_)
        lines = plan.pitches[self._pitches[:, first : last + 1]]
        return self._concordance.completes(lines, note - first, plan.pitches, cap + 1)

    def _echoed(self, note: int) -> IntArray:
        """The pitch that an echo asks of each voice."""
        echoes = self._plan.echoes
        return np.asarray(echoes.moves[note, self._pitches[:, echoes.pitch[note]]])

    def _tilted(self, probabilities: FloatArray, taste: FloatArray) -> FloatArray:
        """Share out the same total by temperature and taste, which so constrain nothing."""
        probabilities = probabilities.astype(np.float64) + 1e-12
        shares = probabilities ** (1 / self._plan.temperature) * taste
        total = probabilities.sum(axis=1, keepdims=True)
        return np.asarray(shares * (total / shares.sum(axis=1, keepdims=True)))

    def _draw(self, chances: FloatArray) -> IntArray:
        self._weights *= chances.sum(axis=1)
        return draw(chances, self._rng)

    def _resample(self) -> None:
        """Systematic resampling: one random offset, then evenly spaced."""
        totals = self._weights.cumsum()
        kept = totals.searchsorted((self._all + 1 - self._rng.random()) / len(totals) * totals[-1])
        self._voices.select(kept)
        self._durations, self._pitches = self._durations[kept], self._pitches[kept]
        self._rows, self._promised = self._rows[kept], self._promised[kept]
        self._weights = np.ones(len(kept))


def draw(chances: FloatArray, rng: np.random.Generator) -> IntArray:
    """A column of each row, in proportion to its chances; 0 from a row with none."""
    totals = chances.cumsum(axis=1)
    marks = (1 - rng.random((len(chances), 1))) * totals[:, -1:]
    return np.asarray((totals < marks).sum(axis=1))
