"""JIGSAWS transcriptions: `80 219 G1`, counting frames from 1 and including both ends."""

import re
from pathlib import Path

from ..errors import UserError
from .entries import Entry, LabelFormat, Moment, Units

_ROW = re.compile(r"(\d{1,12})[\s,;]+(\d{1,12})[\s,;]+(G\d+)[\s,;]*", re.IGNORECASE)


def read(path: Path, text: str, units: Units | None) -> list[Entry] | None:
    numbered = ((number, line.strip("\x1a\ufeff").strip()) for number, line in enumerate(text.splitlines(), 1))
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    if not any(_ROW.fullmatch(line) for _, line in lines[:5]):
        return None
    if not re.match(r"\d", lines[0][1]):  # a title or a header
        del lines[0]
    entries = []
    for number, line in lines:
        row = _ROW.fullmatch(line)
        if not row:
            raise UserError(
                f"{path}, line {number}: expected a first frame, a last frame and a gesture, such as “80 219 G1”."
            )
        entries.append(Entry(row[3], Moment(max(int(row[1]) - 1, 0)), Moment(int(row[2])), line=number))
    return entries


FORMAT = LabelFormat("JIGSAWS transcription", (".txt",), read)
