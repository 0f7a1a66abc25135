"""MPSG learning beside vlmc, and how it grows with the corpus."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import SIZES, Row, isolated, large_corpus, seconds
from cantilena.style import train

FOUR = ["pitch", "duration", "contour", "interval-in-piece"]
"""The folk files state no key or metre, which leaves two of the default attributes idle."""
RECIPES = {
    "defaults": {},
    "four attributes that all vary": {"attributes": FOUR},
}


def run(corpora: Path) -> Iterator[Row]:
    """Our side starts from melodies and also learns the ending; vlmc starts from lists."""
    import vlmc

    melodies = large_corpus(corpora, SIZES[-1])
    lowest = min(melody.pitches.min() for melody in melodies)
    rows = [(melody.pitches - lowest).tolist() for melody in melodies]
    alphabet = max(map(max, rows)) + 1
    for depth in (5, 10):
        ours = seconds(partial(train, melodies, "mpsg", attributes=["pitch"], memory=depth))
        peer = seconds(partial(vlmc.VLMC(alphabet, depth).fit, rows))
        work = f"MPSG on pitch, depth {depth}, 1M notes"
        yield Row(work, f"{ours:.2f} s", f"vlmc {peer:.2f} s", peer / ours, "2x")
    for name, parameters in RECIPES.items():
        for notes in SIZES:
            taken, megabytes = isolated(_learn, corpora, notes, parameters)
            target = "10 s" if notes == SIZES[-1] else ""
            ours_text = f"{taken:.2f} s, {megabytes:.0f} MB"
            yield Row(f"MPSG, {name}, {notes:,} notes", ours_text, target=target)


def _learn(corpora: Path, notes: int, parameters: dict[str, object]) -> float:
    melodies = large_corpus(corpora, notes)
    train(melodies[:10], "mpsg", **parameters)
    return seconds(partial(train, melodies, "mpsg", **parameters), repeats=1)
