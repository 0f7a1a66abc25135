"""The text in files."""

import html
import re

_LONGEST_LABEL = 200
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def decode(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or Latin-1, with its lines ending in `\\n`."""
    from ftfy import guess_bytes  # slow to import, and most MIDI files have no text

    return guess_bytes(data)[0].lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def label(text: str) -> str:
    """A title or name as one short, printable line."""
    return " ".join(_CONTROL.sub(" ", text).split())[:_LONGEST_LABEL]


def without_entities(text: str) -> str:
    """Text with such as `&uuml;` undone. Unlike HTML, it needs the semicolon."""
    return re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), text)


def printable(text: str) -> str:
    """A path or message that any database or terminal can hold, with its spaces as they were."""
    return _CONTROL.sub("\ufffd", text)


def counted(count: int, thing: str) -> str:
    """A count in words.

    >>> counted(1, "grace note"), counted(1200, "grace note")
    ('1 grace note', '1,200 grace notes')
    """
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
