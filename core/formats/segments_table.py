"""The segments table: EndoLab's own, and the spreadsheets that people keep."""

import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from ..errors import AnswerNeeded
from .entries import Entry, LabelFormat, Moment, Units
from .numbers import FrameReader, frame_reader, seconds_in
from .table import TableRow, as_text, read_table, write_table

_EDGE_WORDS = {"start": ("start", "begin", "from", "onset"), "stop": ("stop", "end", "to", "offset")}
_UNIT_WORDS = {"frame": ("frame", "frames"), "time": ("time", "s", "sec", "seconds", "times", "timesec", "timeseconds")}
_HEADINGS = {
    "video": ("video", "videoname", "recording", "case", "file", "filename", "videoid"),
    "lane": ("lane", "track", "tier"),
    "rater": ("rater", "annotator", "observer"),
    "label": ("label", "activity", "phase", "class", "gesture", "step", "behavior", "behaviour"),
    "note": ("note", "notes", "comment", "comments"),
    "open_from_frame": ("openfromframe",),
    **_EDGE_WORDS,
    **{
        f"{edge}_{unit}": tuple(key for a, b in product(edge_words, unit_words) for key in (a + b, b + a))
        for (edge, edge_words), (unit, unit_words) in product(_EDGE_WORDS.items(), _UNIT_WORDS.items())
    },
}
# 1.234 could be a frame with a thousands mark, but 1.23, 0.234 and 1:23 could not.
_ONLY_A_TIME = re.compile(r":|s$|[.,](?!0*$)(\d{1,2}|\d{4,})$|^(0|\d{4,})[.,]0*[1-9]")
_COLUMNS = ("video", "lane", "rater", "label", "start_frame", "stop_frame", "start_time", "stop_time")


def read(path: Path, text: str, units: Units | None) -> list[Entry] | None:
    rows = read_table(
        path, text, _HEADINGS, lambda found: "label" in found and bool(found & {"start", "start_frame", "start_time"})
    )
    if rows is None:
        return None
    _give_units(path, rows, units)
    frame_in = frame_reader(rows, ("start_frame", "stop_frame", "open_from_frame"))
    entries = [_entry(row, frame_in) for row in rows]
    if any(entry.video for entry in entries):
        for row, entry in zip(rows, entries, strict=True):
            if not entry.video:
                raise row.error("it names no video, though other rows do. Fill in the cell.")
    return entries


def write(path: Path, entries: Sequence[Entry]) -> None:
    """The columns for notes and open ends are there only when needed."""
    extras: dict[str, Sequence[object]] = {
        "note": [as_text(entry.note) for entry in entries],
        "open_from_frame": [entry.open_from or "" for entry in entries],
    }
    extras = {column: cells for column, cells in extras.items() if any(cells)}
    rows = ((*_cells(entry), *more) for entry, *more in zip(entries, *extras.values(), strict=True))
    write_table(path, (*_COLUMNS, *extras), rows)


def _cells(entry: Entry) -> tuple[object, ...]:
    assert entry.stop is not None
    texts = map(as_text, (entry.video, entry.lane, entry.rater, entry.label))
    return *texts, entry.start.frame, entry.stop.frame, f"{entry.start.seconds:.3f}", f"{entry.stop.seconds:.3f}"


def _give_units(path: Path, rows: list[TableRow], units: Units | None) -> None:
    """File plain Start and End columns under frames or times."""
    cells = [cell for row in rows for cell in map(row.figure, _EDGE_WORDS) if cell]
    if not cells:
        return
    if units is None and not any(map(_ONLY_A_TIME.search, cells)):
        raise AnswerNeeded(
            f"{path} does not say whether “{cells[-1]}” is seconds or a frame.",
            "units",
            "Give --units seconds or --units frames, or call the columns start_time or start_frame.",
        )
    for row, edge in product(rows, _EDGE_WORDS):
        row.cells.setdefault(f"{edge}_{'frame' if units == 'frames' else 'time'}", row.cells.get(edge, ""))


def _entry(row: TableRow, frame_in: FrameReader) -> Entry:
    start, stop = (Moment(frame_in(row, f"{edge}_frame"), seconds_in(row, f"{edge}_time")) for edge in _EDGE_WORDS)
    if not row.text("label"):
        raise row.error("it has no label. Fill it in, or delete the row.")
    if start == Moment():
        raise row.error("it has no start. Give a frame or a time, or delete the row.")
    texts = {column: row.text(column) for column in ("label", "video", "lane", "rater", "note")}
    return Entry(
        **texts,
        start=start,
        stop=None if stop == Moment() else stop,
        open_from=frame_in(row, "open_from_frame"),
        line=row.line,
    )


FORMAT = LabelFormat("Segments table", (".csv", ".tsv", ".txt"), read, write)
