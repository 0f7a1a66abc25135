"""Compiling the hot loops before a request needs them."""

import gc
import time

from cantilena.algorithms import ALGORITHMS
from cantilena.formats import read_files
from cantilena.generation import compose
from cantilena.recognition import recognize, surprise
from cantilena.server.logs import log
from cantilena.starters import STARTERS
from cantilena.style import Style, train

_MELODIES = 12


def warm_up() -> None:
    """Do on a few chorales all that a request can do, with the default algorithm first."""
    start = time.monotonic()
    melodies = read_files(STARTERS["bach"].files()[:_MELODIES]).melodies
    for algorithm in ALGORITHMS:
        # A style from a file, as requests have: its arrays' types decide what is compiled.
        style = Style.from_bytes(train(melodies, algorithm).to_bytes(), algorithm)
        compose(style, seed=0)
        recognize(melodies[:1], [style])
        surprise(melodies[:1], style)
    gc.collect()
    gc.freeze()
    log.info("warmed up", seconds=round(time.monotonic() - start, 1))
