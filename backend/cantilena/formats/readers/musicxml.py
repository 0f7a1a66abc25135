"""MusicXML, plain or compressed (.mxl), partwise or timewise: the document and its form."""

import io
import re
from collections import Counter, defaultdict
from itertools import zip_longest
from xml.etree.ElementTree import Element, ParseError, fromstring

from cantilena.errors import InputError
from cantilena.formats import archives, limits
from cantilena.formats.readers.musicxml_parts import Player
from cantilena.formats.score import NotMusicError, Score, Signature, first_onset_in
from cantilena.formats.text import decode, label

_FILE_SUFFIX = re.compile(r"\.(mxl|xml|musicxml|mid|krn)$")
_SECTION_BARS = ("light-light", "light-heavy", "heavy-light", "heavy-heavy")


def read(data: bytes) -> Score:
    """Each staff is a part, and so is each voice of a staff that has several."""
    root = _document(_unpack(data) if data.startswith(b"PK") else data)
    names = {
        entry.get("id"): entry.findtext("part-name") or entry.findtext(".//instrument-name") or ""
        for entry in root.iterfind("part-list/score-part")
    }
    bars = _bars_by_part(root)
    limits.check("parts", len(bars))
    limits.check("bars", longest := max(map(len, bars.values()), default=0))
    limits.check("xml_tags", len(bars) * longest)
    note = root.findtext("identification/encoding/encoding-description", "")
    score = Score(title=_title(root), first_onset=first_onset_in(note))
    players = [Player(score, label(names.get(part, ""))) for part in bars]
    _trim_pickup([part[0] for part in bars.values() if part])
    # The parts advance a bar at a time, so that one with a short or empty bar stays in step.
    start, in_later_ending = 0, False
    for number, stack in enumerate(zip_longest(*bars.values(), fillvalue=Element("measure")), 1):
        try:
            end = max(player.play(bar, start) for player, bar in zip(players, stack, strict=True))
        except InputError:
            raise
        except (ValueError, ArithmeticError, KeyError):
            raise InputError(f"bar {number} has a pitch or a time that is not valid") from None
        if end == start and score.metres and stack[0].get("implicit") != "yes":
            end += next(reversed(score.metres.values())).bar  # an empty bar is a bar's rest
        # Horns and timpani are often written with no signature, so the parts vote.
        if votes := Counter(player.key for player in players if player.key):
            signature = votes.most_common(1)[0][0]
            if signature != next(reversed(score.keys.values()), None):
                score.keys[start] = signature
        in_later_ending = _mark_form(score, stack[0], start, end, in_later_ending)
        score.bar_lines.append(start := end)
    score.parts = [part for player in players for part in player.parts()]
    score.leave_out_drums(sum(player.drums for player in players))
    # Notation programs write "major" whatever the mode.
    if root.findtext("identification/encoding/software", "Cantilena") != "Cantilena":
        score.keys = {
            time: Signature(key, has_mode=key.mode != "major")
            for time, (key, _) in score.keys.items()
        }
    score.find_pickup(score.bar_lines)
    return score


def _unpack(data: bytes) -> bytes:
    """The score in a compressed file, which its container names or else is its first XML file."""
    with archives.open_zip(io.BytesIO(data)) as archive:
        members = dict(archives.members(archive))
        names = [name for name in members if name.lower().endswith((".xml", ".musicxml"))]
        if container := members.get("META-INF/container.xml"):
            listed = re.findall(r'full-path="([^"]*)"', decode(container.read("xml_bytes")))
            names = [*listed, *names]
        for name in names:
            if name in members and not name.startswith("META-INF/"):
                return members[name].read("xml_bytes")
    raise InputError("the compressed MusicXML file has no score in it")


def _document(data: bytes) -> Element:
    text = decode(data).lstrip()
    if "<score-partwise" not in text and "<score-timewise" not in text:
        raise NotMusicError("it is not MusicXML: it has no <score-partwise> or <score-timewise>")
    # The parser fetches nothing, and with no entities it cannot be made to expand anything.
    if "<!ENTITY" in text:
        raise InputError("it declares XML entities, which are not read")
    limits.check("xml_tags", text.count("<") - text.count("</") + text.count("="))
    try:
        return fromstring(text)
    except (ParseError, UnicodeError) as error:
        raise InputError(f"the XML is damaged or truncated: {error}") from None


def _title(root: Element) -> str:
    titles = (root.findtext("work/work-title"), root.findtext("movement-title"))
    credit = root.findtext("credit[credit-type='title']/credit-words") or ""
    names = (_FILE_SUFFIX.sub("", title) for title in titles if title)
    return label(": ".join(dict.fromkeys(names)) or credit)


def _bars_by_part(root: Element) -> dict[str | None, list[Element]]:
    bars: dict[str | None, list[Element]] = defaultdict(list)
    for part in root.iterfind("part"):
        bars[part.get("id")] += part.findall("measure")
    for part in root.iterfind("measure/part"):
        bars[part.get("id")].append(part)
    return bars


def _trim_pickup(first_bars: list[Element]) -> None:
    """Programs give a whole bar's rest to a staff that is silent in a pickup, which hides it."""
    if any(bar.find("note/pitch") is not None for bar in first_bars):
        for bar in first_bars:
            notes = bar.findall("note")
            playing = {note.findtext("staff") for note in notes if note.find("rest") is None}
            bar[:] = [one for one in bar if one.tag != "note" or one.findtext("staff") in playing]


def _mark_form(score: Score, bar: Element, start: int, end: int, in_later_ending: bool) -> bool:
    """Note the sections and endings that a bar marks; say whether a later ending goes on."""
    if bar.find("direction/direction-type/rehearsal") is not None:
        score.sections.add(start)
    closed = False
    for line in bar.findall("barline"):
        left = line.get("location") == "left"
        if line.find("repeat") is not None or line.findtext("bar-style") in _SECTION_BARS:
            score.sections.add(start if left else end)
        for ending in line.findall("ending"):
            if ending.get("type") == "start":
                in_later_ending = "1" not in re.findall(r"\d+", ending.get("number", "1"))
            else:
                closed = True
    if in_later_ending:
        score.later_endings.append((start, end))
    return in_later_ending and not closed
