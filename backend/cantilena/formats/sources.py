"""Where bytes come from: paths on disk, uploads, and what folders and archives hold."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple
from zipfile import ZipFile

from cantilena.errors import InputError
from cantilena.formats import archives
from cantilena.formats.limits import Budget
from cantilena.formats.readers import SUFFIXES, format_by_name, size_limit
from cantilena.formats.text import printable

_WORTH_OPENING = (*SUFFIXES, ".zip", ".txt")
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")

Upload = tuple[str, bytes | BinaryIO]


class Entry(NamedTuple):
    """A file to read, or a folder, which opens as its path."""

    source: str
    open: Callable[[], AbstractContextManager[IO[bytes] | Path]]
    found: bool = False
    """Whether it was found in a folder or archive, rather than named by the user."""


def on_disk(path: Path, *, found: bool = False) -> Entry:
    """The entry of a file or folder."""
    return Entry(printable(str(path)), partial(_open_path, path), found)


def uploaded(files: Iterable[Upload], budget: Budget) -> list[Entry]:
    """Named contents. A name with a folder in it is treated as if found in that folder."""
    entries = []
    for name, content in files:
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        budget.spend("files", 1)
        budget.spend("upload_bytes", size(file))
        if "/" not in name or _may_be_music(name):
            entries.append(Entry(printable(name), partial(_left_open, file), "/" in name))
    return entries


def in_folder(folder: Path, budget: Budget) -> list[Entry]:
    """What may be music in a folder and below it. Links to other folders are not followed."""
    names = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not _HIDDEN.match(f"{name}/")]
        within = Path(parent).relative_to(folder)
        music = [(within / name).as_posix() for name in files if _may_be_music(name)]
        budget.spend("files", len(music))
        names += music
    return [on_disk(folder / name, found=True) for name in sorted(names)]


def in_archive(source: str, archive: ZipFile, budget: Budget) -> list[Entry]:
    """What may be music in an archive. Too much is refused before any is unpacked."""
    budget.spend("files", len(archive.infolist()))
    music = [(name, member) for name, member in archives.members(archive) if _may_be_music(name)]
    budget.spend("unpacked_bytes", sum(member.info.file_size for _, member in music))
    return [
        Entry(f"{source}/{printable(name)}", partial(_open_member, name, member), found=True)
        for name, member in sorted(music, key=lambda named: named[0])
    ]


def size(file: IO[bytes]) -> int:
    """The bytes in a file, which is left at its start."""
    end = file.seek(0, os.SEEK_END)
    file.seek(0)
    return end


def _may_be_music(name: str) -> bool:
    return name.lower().endswith(_WORTH_OPENING) and not _HIDDEN.search(name)


@contextmanager
def _open_path(path: Path) -> Iterator[IO[bytes] | Path]:
    try:
        if path.is_dir():
            content: AbstractContextManager[IO[bytes] | Path] = nullcontext(path)
        elif path.is_file():
            content = path.open("rb")
        else:
            raise InputError(
                "it is not a file" if path.exists() else "there is no such file or folder"
            )
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}") from None
    with content as opened:
        yield opened


def _left_open(file: IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(file)  # the caller's to close


def _open_member(name: str, member: archives.Member) -> IO[bytes]:
    return io.BytesIO(member.read(size_limit(format_by_name(name))))
