"""How long the command line takes to answer, start-up included."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, seconds
from cantilena.starters import STARTERS
from cantilena.style import train
from tests.servers import CANTILENA


def run(corpora: Path) -> Iterator[Row]:
    """The model is the default one, of the starter chorales."""
    with TemporaryDirectory() as folder:
        train(STARTERS["bach"].load()).save(Path(folder, "bach.model"))
        for line, target in (("--help", "0.3 s"), ("generate bach.model --json", "1.5 s")):
            command = [CANTILENA, *line.split()]
            call = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
            yield Row(f"`cantilena {line}`", f"{seconds(call):.2f} s", target=target)
