"""JIGSAWS transcriptions: `80 219 G1`, counting frames from 1 and including both ends."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..files import write_whole
from .document import Document
from .entries import Contents, Entry, Labelled, Moment, ReadOptions
from .table import HEAD_CHARACTERS, plain_lines

_GESTURE = re.compile(r"(\d{1,12})[\s,;]+(\d{1,12})[\s,;]+(G\d+)[\s,;]*", re.IGNORECASE)
_ANY_LABEL = re.compile(r"([1-9]\d{0,11}) (\d{1,12}) (\S.*)")
"""Stricter, since a table with no header that is laid out otherwise may count otherwise."""


def read(document: Document, options: ReadOptions) -> Contents | None:
    if not any(_row(line) for _, line in plain_lines(document.table[:HEAD_CHARACTERS])[:5]):
        return None
    lines = plain_lines(document.table)
    if not re.match(r"\d", lines[0][1]):  # a title or a header
        del lines[0]
    entries = []
    for number, line in lines:
        if not (row := _row(line)):
            raise UserError(
                f"{document.path}, line {number}: expected a first frame, a last frame and a gesture, "
                "such as “80 219 G1”."
            )
        entries.append(Entry(row[3], Moment(max(int(row[1]) - 1, 0)), Moment(int(row[2])), line=number))
    return Contents(entries)


def write(path: Path, videos: Sequence[Labelled]) -> None:
    lines = (f"{entry.frames[0] + 1} {entry.frames[1]} {entry.label} \n" for entry in videos[0].entries)
    write_whole(path, "".join(lines).encode())


def _row(line: str) -> re.Match[str] | None:
    return _GESTURE.fullmatch(line) or _ANY_LABEL.fullmatch(line)
