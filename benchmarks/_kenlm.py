"""KenLM's trainer, which its Python package leaves out. It is built once, from the same source."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from shutil import unpack_archive

from platformdirs import user_cache_path


def lmplz() -> Path | None:
    """The program, or None where it cannot be built: that needs CMake, a compiler and Boost."""
    cache = user_cache_path("cantilena", ensure_exists=True) / "kenlm"
    program = cache / "build" / "bin" / "lmplz"
    if not program.exists():
        release = version("kenlm")
        source = cache / f"kenlm-{release}"
        download = ["download", "--no-deps", "--no-binary", "kenlm", f"kenlm=={release}"]
        try:
            _call(sys.executable, "-m", "pip", *download, "--dest", cache)
            unpack_archive(f"{source}.tar.gz", cache, filter="data")
            _call("cmake", "-S", source, "-B", cache / "build", "-DCMAKE_BUILD_TYPE=Release")
            _call("nice", "-n", "19", "make", "-C", cache / "build", "-j1", "lmplz")
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"lmplz could not be built: {error}", file=sys.stderr)
            return None
    return program


def _call(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)
