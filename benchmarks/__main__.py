"""Run benchmarks and print their rows as Markdown tables."""

import argparse
import importlib
import pkgutil
from pathlib import Path

import benchmarks

NAMES = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]


def main() -> None:
    """Run the named topics, or every module that has a `run`."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", help="modules of this folder; all by default")
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of corpus zips")
    arguments = parser.parse_args()
    for topic in arguments.topics or [name for name in NAMES if not name.startswith("_")]:
        module = importlib.import_module(f"benchmarks.{topic}")
        if not hasattr(module, "run"):
            continue
        print(f"\n### {topic}\n\n| Work | Cantilena | Peer | Ratio | Target |\n|{'---|' * 5}")
        for row in module.run(arguments.corpora):
            ratio = "" if row.ratio is None else f"{row.ratio:.2f}x"
            print(f"| {row.work} | {row.ours} | {row.peer} | {ratio} | {row.target} |", flush=True)


if __name__ == "__main__":
    main()
