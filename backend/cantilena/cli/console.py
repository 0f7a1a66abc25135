"""How commands speak: results on standard output, everything else on standard error."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os.path import commonprefix

from rich.console import Console
from rich.text import Text

from cantilena.progress import Progress

# Titles and file names are text, never markup.
output = Console(markup=False, highlight=False, emoji=False)
messages = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


def complain(message: str) -> None:
    """Say what went wrong."""
    messages.print(Text.assemble(("Error: ", "bold red"), message))


def print_json(document: object) -> None:
    """Print one JSON document, made of plain values and documents."""
    from pydantic_core import to_json

    sys.stdout.buffer.write(to_json(document) + b"\n")


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    """Print rows under headers."""
    from rich import box
    from rich.table import Column, Table

    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*("" if cell is None else str(cell) for cell in row))
    output.print(table)


def without_common_folder(sources: Iterable[str]) -> list[str]:
    """Paths short enough for a table."""
    sources = list(sources)
    folder = commonprefix(sources).rfind("/") + 1  # noqa: RUF071 (cut back to a whole folder)
    return [source[folder:] for source in sources]


@contextmanager
def progress_bar(task: str) -> Iterator[Progress]:
    """Show a bar on a terminal while the block runs."""
    import rich.progress

    with rich.progress.Progress(
        console=messages, transient=True, disable=not messages.is_terminal
    ) as bars:
        bar = bars.add_task(task, total=1)
        yield lambda fraction: bars.update(bar, completed=fraction)
