"""Files in a multipart request."""

from pathlib import PurePosixPath
from typing import Annotated, BinaryIO, Literal

from fastapi import UploadFile
from pydantic import Field

from cantilena.documents import Document
from cantilena.formats import ReadOptions

_LONGEST_NAME = 1000


class ReadingForm(Document):
    """Music files or zips, and how to take melodies from them."""

    files: list[UploadFile] = Field(min_length=1)
    part: str | None = Field(None, max_length=200, examples=["alto"])
    """The part to read, by its id or a word of its name. By default, the tune is found."""
    passages: Literal["sections"] | Annotated[int, Field(ge=1, le=1000)] | None = None
    """Cut each piece into its sections, or into passages of this many bars."""

    @property
    def options(self) -> ReadOptions:
        """What was asked of the reading."""
        return ReadOptions(part=self.part, passages=self.passages)

    @property
    def named_files(self) -> list[tuple[str, BinaryIO]]:
        """Each file under a printable name of its own, by which its melodies are traced to it."""
        files: dict[str, BinaryIO] = {}
        for number, upload in enumerate(self.files, 1):
            given = (upload.filename or "upload")[-_LONGEST_NAME:]
            name = "".join(letter if letter.isprintable() else "\ufffd" for letter in given)
            while name in files:
                suffix = PurePosixPath(name).suffix
                name = f"{name.removesuffix(suffix)} ({number}){suffix}"
            files[name] = upload.file
        return list(files.items())
