"""From files, folders and archives to melodies. One bad file never fails the rest."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, BinaryIO, NamedTuple

from cantilena.errors import InputError, LimitError
from cantilena.formats import archives, limits
from cantilena.formats.extraction import extract
from cantilena.formats.limits import LIMITS, Budget, BudgetError
from cantilena.formats.readers import READERS, SUFFIXES, abc, format_of
from cantilena.formats.reports import Problem, Reading, ReadOptions
from cantilena.formats.score import NotMusicError
from cantilena.melody import Melody
from cantilena.progress import Progress, portion, silent

_DEFAULTS = ReadOptions()
_WORTH_OPENING = (*SUFFIXES, ".zip", ".txt")
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")

Upload = tuple[str, bytes | BinaryIO]


def read_paths(
    paths: Iterable[str | os.PathLike[str]],
    options: ReadOptions = _DEFAULTS,
    progress: Progress = silent,
) -> Reading:
    """Read files, folders and zips on disk.

    A file that cannot be read becomes a problem. Only a total past `LIMITS` raises.
    """
    entries = [_Entry(_printable(path), partial(_on_disk, path)) for path in map(Path, paths)]
    return _Walk(options).run(entries, progress)


def read_files(
    files: Iterable[Upload], options: ReadOptions = _DEFAULTS, progress: Progress = silent
) -> Reading:
    """Read named bytes or seekable files, such as an upload, as `read_paths` reads a disk."""
    return _Walk(options).run(_uploaded(files), progress)


def read_source(source: str, files: Iterable[Upload], options: ReadOptions = _DEFAULTS) -> Reading:
    """Read again only the piece that a report's `source` names, as when choosing another part."""
    reading = _Walk(options, only=source).run(_uploaded(files), silent)
    if not reading.melodies and not reading.problems:
        reading.problems.append(Problem(source=source, message="it is not among the files"))
    return reading


def read_abc(text: str) -> Melody:
    """The melody of some typed ABC. With no header, it is in C and a plain note is an eighth.

    >>> read_abc("C2 E G | c4").pitches.tolist()
    [60, 64, 67, 72]
    """
    score = abc.read(text.replace("\r", "\n"), strict=True)
    return extract(score, "", "abc", _DEFAULTS)[0][0]


class _Entry(NamedTuple):
    """Something to read. `found` means in a folder or archive, rather than named by the user."""

    source: str
    open: Callable[[], IO[bytes] | Path]
    found: bool = False


@dataclass
class _Walk:
    options: ReadOptions
    only: str | None = None
    reading: Reading = field(default_factory=Reading)
    budget: Budget = field(default_factory=Budget)

    def run(self, entries: Sequence[_Entry], progress: Progress) -> Reading:
        self._entries(entries, 0, progress)
        if not self.reading.melodies and not self.reading.problems and self.only is None:
            for entry in entries[:1]:
                self._problem(entry.source, _no_music())
        progress(1.0)
        return self.reading

    def _entries(self, entries: Sequence[_Entry], depth: int, progress: Progress) -> None:
        for number, entry in enumerate(entries):
            if self.only is None or self.only.startswith(entry.source):
                share = portion(progress, number / len(entries), (number + 1) / len(entries))
                share(0.0)
                with self._blaming(entry.source, quiet=entry.found):
                    self._entry(entry, depth, share)

    def _entry(self, entry: _Entry, depth: int, progress: Progress) -> None:
        before = len(self.reading.reports) + len(self.reading.problems)
        with _opened(entry) as content:
            if isinstance(content, Path):
                self._entries(self._folder(entry.source, content), depth, progress)
            elif entry.source.lower().endswith(".zip"):
                if depth >= LIMITS.nesting:
                    raise LimitError(f"archives are nested more than {LIMITS.nesting} deep")
                with archives.open_zip(content) as archive:
                    members = list(archives.members(archive))
                    self._entries(self._archive(entry.source, members), depth + 1, progress)
            else:
                limits.check("file_bytes", _size(content))
                self._file(entry.source, content.read(), progress)
        if len(self.reading.reports) + len(self.reading.problems) == before and self.only is None:
            raise NotMusicError(_no_music())

    def _folder(self, source: str, folder: Path) -> list[_Entry]:
        names = []
        for parent, folders, files in os.walk(folder):
            folders[:] = [name for name in folders if not _HIDDEN.match(f"{name}/")]
            within = Path(parent).relative_to(folder)
            music = [(within / name).as_posix() for name in files if _may_be_music(name)]
            self.budget.spend("files", len(music))
            names += music
        paths = (folder / name for name in sorted(names))
        return [_Entry(_printable(path), partial(_on_disk, path), True) for path in paths]

    def _archive(self, source: str, members: list[tuple[str, archives.Member]]) -> list[_Entry]:
        music = sorted((one for one in members if _may_be_music(one[0])), key=lambda one: one[0])
        self.budget.spend("files", len(members))
        self.budget.spend("unpacked_bytes", sum(member.info.file_size for _, member in music))
        return [
            _Entry(f"{source}/{_printable(name)}", partial(_unpacked, member), True)
            for name, member in music
        ]

    def _file(self, source: str, data: bytes, progress: Progress) -> None:
        name = PurePosixPath(source)
        if not data.strip():
            blank = InputError if name.suffix.lower() in SUFFIXES else NotMusicError
            raise blank("the file is empty")
        format = format_of(name.suffix.lower(), data)
        if format is None:
            raise NotMusicError(f"it is not in a format that can be read ({_formats()})")
        pieces = READERS[format].pieces(data, portion(progress, 0.0, 0.3))
        self.budget.spend("melodies", len(pieces))
        for number, piece in enumerate(pieces, 1):
            place = f"{source}#{number}" if len(pieces) > 1 else source
            if self.only in (None, place):
                progress(0.3 + 0.7 * (number - 1) / len(pieces))
                with self._blaming(place, quiet=None):
                    melodies, report = extract(piece(), place, format, self.options)
                    self.budget.spend("melodies", len(melodies) - 1)
                    self.budget.spend("notes", sum(map(len, melodies)))
                    self.reading.melodies += melodies
                    self.reading.reports.append(report)

    @contextmanager
    def _blaming(self, source: str, quiet: bool | None) -> Iterator[None]:
        """Turn bad input into a problem. A file that is not music is the whole file's affair."""
        try:
            yield
        except BudgetError:
            raise
        except NotMusicError as error:
            if quiet is None:
                raise
            if not quiet:
                self._problem(source, str(error))
        except InputError as error:
            self._problem(source, str(error))

    def _problem(self, source: str, message: str) -> None:
        self.reading.problems.append(Problem(source=source, message=_printable(message)))


@contextmanager
def _opened(entry: _Entry) -> Iterator[IO[bytes] | Path]:
    content = entry.open()
    if isinstance(content, Path) and not content.is_dir():
        with content.open("rb") as file:
            yield file
    else:
        yield content


def _on_disk(path: Path) -> Path:
    if not os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it never raises
        raise InputError("there is no such file or folder")
    if not os.access(path, os.R_OK):
        raise InputError("permission to read it is denied")
    if not path.is_dir() and not path.is_file():
        raise InputError("it is not an ordinary file")
    return path


def _unpacked(member: archives.Member) -> IO[bytes]:
    return io.BytesIO(member.read("file_bytes"))


def _uploaded(files: Iterable[Upload]) -> list[_Entry]:
    """A name with a folder in it came from a dropped folder, and is treated as if found there."""
    budget, entries = Budget(), []
    for name, content in files:
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        budget.spend("files", 1)
        budget.spend("upload_bytes", _size(file))
        found = "/" in name and not name.lower().endswith(".zip")
        entries.append(
            _Entry(
                _printable(name), partial(_rewound, file, found and not _may_be_music(name)), found
            )
        )
    return entries


def _rewound(file: IO[bytes], skipped: bool) -> IO[bytes]:
    if skipped:
        raise NotMusicError
    file.seek(0)
    return file


def _size(file: IO[bytes]) -> int:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return size


def _may_be_music(name: str) -> bool:
    return name.lower().endswith(_WORTH_OPENING) and not _HIDDEN.search(name)


def _printable(name: str | Path) -> str:
    """A name that any database or terminal can hold."""
    text = str(name)
    if text.isprintable():
        return text
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def _formats() -> str:
    return ", ".join(reader.title for reader in READERS.values())


def _no_music() -> str:
    return f"it holds no music in a format that can be read ({_formats()})"
