"""GABC, the notation of Gregorio and GregoBase."""

import re

from cantilena.errors import InputError
from cantilena.formats.readers.chant import Chant
from cantilena.formats.score import Score
from cantilena.formats.text import decode, label

_HEADER = re.compile(r"^[ \t]*([\w-]+):(.*)", re.MULTILINE)
# Comments, and the parts of the text that can hold a bracket which is not music.
_NOT_MUSIC = re.compile(r"\$.|%.*|</?nlba>|<(v|sp|alt)>[^<]*+</\1>")
_TAG = re.compile(r"</?[a-z]{1,4}>")
_MUSIC = re.compile(r"\(([^()]*+)\)")
_SIGN = re.compile(
    r"\[[^\]\[]*+\]|[a-npA-NP]\+"  # spacing and the like; a custos
    r"|(?P<clef>[cf]b?[1-5])(?:@[cf]b?[1-5])?"
    r"|(?P<accidental>[a-npA-NP][xyXY#])"
    r"|(?P<note>[a-npA-NP])(?:[~<>]?(?P<repeats>vvv?|sss?|s[<>]?s[<>]?s?))?"
    r"|(?P<dots>\.(?:[01]?\.)?)"
    r"|(?P<bar>::|[,;:`])"
)
_PLACES = "abcdefghijklmnp"
_CLEF_STEPS = {"c": 42, "f": 38}  # C5 and F4, so that a chant on C4 lies on the treble staff
_ACCIDENTALS = {"x": -1, "y": 0, "#": 1}


def read(data: bytes) -> Score:
    """A dotted note is a quarter. A flat lasts to the end of its word or to a bar line."""
    header, body = _split(decode(data))
    chant = Chant()
    lowest_step = None
    runs = _MUSIC.split(_NOT_MUSIC.sub("", body))
    for text, music in zip(runs[::2], runs[1::2], strict=False):
        if re.search(r"\s", text):
            chant.accidentals = {}
        # Where there are neumes too, they take turns with the notes between upright bars.
        for sign in _SIGN.finditer("".join(music.split("|")[::2])):
            if clef := sign["clef"]:
                lowest_step = _CLEF_STEPS[clef[0]] - (2 * int(clef[-1]) + 1)
                chant.flat_clef, chant.accidentals = "b" in clef, {}
            elif sign["bar"]:
                chant.bar_line(double=sign["bar"] == "::")
            elif sign["dots"]:
                chant.lengthen(sign["dots"].count("."))
            elif written := sign["note"] or sign["accidental"]:
                if lowest_step is None:
                    raise InputError("it has a note before its first clef, such as (c4)")
                step = lowest_step + _PLACES.index(written[0].lower())
                if sign["accidental"]:
                    chant.accidentals[step] = _ACCIDENTALS[written[1].lower()]
                else:
                    for _ in re.findall("[vs]", sign["repeats"] or "v"):
                        chant.note(step)
    return chant.score(label(_TAG.sub("", header.get("name", ""))), header.get("mode", "").strip())


def _split(text: str) -> tuple[dict[str, str], str]:
    """The header's fields and the body. Some files have two headers, each closed by `%%`."""
    blocks = re.split(r"(?m)^[ \t]*%%", text)
    has_clef = (n for n, block in enumerate(blocks) if n and re.search(r"[cf]b?[1-5]\)", block))
    body = next(has_clef, len(blocks) - 1)
    fields = reversed(_HEADER.findall("".join(blocks[:body])))
    header = {name.lower(): value.strip().rstrip(";") for name, value in fields}
    return header, "%".join(blocks[body:])
