"""The segments table: EndoLab's own, and the spreadsheets that people keep."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from ..errors import AnswerNeeded, UserError
from .document import Document
from .entries import Contents, Entry, Labelled, Moment, ReadOptions, Units
from .numbers import FrameReader, TimeReader, as_seconds, frame_reader
from .table import TableRow, read_tables, write_table
from .workbook import is_workbook, write_workbook

_EDGE_WORDS = {
    "start": ("start", "begin", "from", "onset", "in", "beginning", "first"),
    "stop": ("stop", "end", "to", "offset", "out", "finish", "until"),
    "duration": ("duration", "length"),
}
_UNIT_WORDS = {
    "frame": ("frame", "frames", "frameno", "framenumber", "frameindex", "frameid"),
    "time": (
        *("time", "s", "sec", "secs", "seconds", "times", "timesec", "timeseconds", "timestamp", "timessmsec"),
        *("mmss", "hhmmss", "hmmss", "timemmss", "timehhmmss", "timehhmmssms"),
    ),
    "ms": ("ms", "msec", "milliseconds", "timems", "timemsec"),
    "minutes": ("min", "minutes", "timemin"),
}
_SECONDS_IN = {"time": 1, "ms": 0.001, "minutes": 60}
LABEL_HEADINGS = (
    *("label", "activity", "phase", "class", "gesture", "step", "behavior", "behaviour", "action", "event"),
    *("labelname", "phasename", "activityname", "classname", "annotation", "category"),
)
VIDEO_HEADINGS = ("video", "videoname", "recording", "case", "file", "filename", "videoid", "videofile", "caseid")
_HEADINGS = {
    "video": VIDEO_HEADINGS,
    "lane": ("lane", "track", "tier"),
    "rater": ("rater", "annotator", "observer", "reviewer", "labeller", "labeler", "coder"),
    "label": LABEL_HEADINGS,
    "note": ("note", "notes", "comment", "comments"),
    "open_from_frame": ("openfromframe",),
    **_EDGE_WORDS,
    **{
        f"{edge}_{unit}": tuple(key for a, b in product(edge_words, unit_words) for key in (a + b, b + a))
        for (edge, edge_words), (unit, unit_words) in product(_EDGE_WORDS.items(), _UNIT_WORDS.items())
    },
    "last_frame": ("lastframe",),
    "own_stop_frame": ("stopframe",),
    "moment": _UNIT_WORDS["time"],
    "frame": _UNIT_WORDS["frame"],
}
_MOST_FAULTS = 10
_STARTS = {"start", *(f"start_{unit}" for unit in _UNIT_WORDS)}
# 1.234 could be a frame with a thousands mark, but 1.23, 0.234 and 1:23 could not.
_ONLY_A_TIME = re.compile(r":|s$|[.,](?!0*$)(\d{1,2}|\d{4,})$|^(0|\d{4,})[.,]0*[1-9]")
_COLUMNS = ("video", "lane", "rater", "label", "start_frame", "stop_frame", "start_time", "stop_time")


def read(document: Document, options: ReadOptions) -> Contents | None:
    def is_enough(found: set[str]) -> bool:
        return "label" in found and bool(found & _STARTS or ("moment" in found and "frame" not in found))

    tables = read_tables(document.path, document.table, _HEADINGS, is_enough)
    notes: list[str] = []
    entries = {title: _entries(document.path, rows, options.units, notes) for title, rows in tables.items()}
    if len(entries) > 1:  # people keep a sheet for each video
        entries = {title: [replace(one, video=one.video or title) for one in own] for title, own in entries.items()}
    return Contents([entry for own in entries.values() for entry in own], notes=notes[:1]) if entries else None


def write(path: Path, videos: Sequence[Labelled]) -> None:
    (write_workbook if is_workbook(path) else write_table)(path, *_table(videos))


def write_xlsx(path: Path, videos: Sequence[Labelled]) -> None:
    write_workbook(path, *_table(videos))


def _table(videos: Sequence[Labelled]) -> tuple[list[str], list[list[object]]]:
    """The columns for notes and open ends are there only when needed."""
    entries = [entry for video in sorted(videos, key=lambda video: video.name) for entry in video.entries]
    extras: dict[str, Sequence[object]] = {
        "note": [entry.note for entry in entries],
        "open_from_frame": [entry.open_from for entry in entries],
    }
    extras = {column: cells for column, cells in extras.items() if any(cells)}
    rows = [
        [entry.video, entry.lane, entry.rater, entry.label, *entry.frames, *map(as_seconds, entry.times), *more]
        for entry, *more in zip(entries, *extras.values(), strict=True)
    ]
    return [*_COLUMNS, *extras], rows


def _entries(path: Path, rows: list[TableRow], units: Units | None, notes: list[str]) -> list[Entry]:
    is_last = any("last_frame" in row.cells for row in rows)
    for row in rows if is_last else ():
        row.cells.setdefault("stop_frame", row.cells.get("last_frame", ""))
    for row in (one for one in rows if not one.cells.keys() & _STARTS):
        row.cells["start_time"] = row.cells.get("moment", "")
    _give_units(path, rows, units)
    frame_in = frame_reader(rows, [f"{edge}_frame" for edge in (*_EDGE_WORDS, "open_from")])
    time_in = TimeReader(rows, [f"{edge}_time" for edge in _EDGE_WORDS])
    entries, faults = list[Entry](), list[str]()
    for row in rows:
        try:
            entry = _entry(row, frame_in, time_in)
        except UserError as error:
            faults.append(str(error))
            continue
        # People name a video or a rater once for a block of rows, or merge those cells.
        above = entries[-1] if entries else entry
        same_video = entry.video in ("", above.video)
        entries.append(replace(entry, video=entry.video or above.video, rater=entry.rater or above.rater * same_video))
    if entries and not entries[0].video and entries[-1].video:
        faults.append(str(rows[0].error("it names no video, though other rows do. Fill in the cell.")))
    if faults:
        raise UserError("\n".join(faults[:_MOST_FAULTS]))
    if rows and not any("own_stop_frame" in row.cells for row in rows) and (is_last or _ends_are_included(entries)):
        notes.append("Its ends are read as the last frame of each label.")
        entries = [
            replace(one, stop=replace(one.stop, frame=one.stop.frame + 1))
            if one.stop and one.stop.frame is not None
            else one
            for one in entries
        ]
    return entries


def _ends_are_included(entries: Sequence[Entry]) -> bool:
    """If labels start one frame after the end of another, and never on it."""
    ends = {
        (one.video, one.lane, one.rater, one.stop.frame)
        for one in entries
        if one.stop and one.stop.frame is not None and one.stop.frame != one.start.frame
    }
    starts = [(one.video, one.lane, one.rater, one.start.frame) for one in entries if one.start.frame is not None]
    return not ends.intersection(starts) and any((*track, frame - 1) in ends for *track, frame in starts)


def _give_units(path: Path, rows: list[TableRow], units: Units | None) -> None:
    """File plain Start, End and Duration columns under frames or times."""
    cells = [cell for row in rows for cell in map(row.figure, ("start", "stop")) if cell]
    named = {
        column.partition("_")[2] for row in rows[:1] for column in row.cells if column.startswith(("start_", "stop_"))
    }
    if units is None and not any(map(_ONLY_A_TIME.search, cells)):
        if named in ({"frame"}, {"time"}):
            units = "frames" if "frame" in named else "seconds"
        elif cells:
            raise AnswerNeeded(
                f"{path} does not say whether “{cells[-1]}” is seconds or a frame.",
                "units",
                "Give --units seconds or --units frames, or call the columns start_time or start_frame.",
            )
    for row, edge in product(rows, _EDGE_WORDS):
        row.cells.setdefault(f"{edge}_{'frame' if units == 'frames' else 'time'}", row.cells.get(edge, ""))


def _entry(row: TableRow, frame_in: FrameReader, time_in: TimeReader) -> Entry:
    def moment(edge: str) -> Moment:
        seconds = (time_in(row, f"{edge}_{unit}", factor) for unit, factor in _SECONDS_IN.items())
        return Moment(frame_in(row, f"{edge}_frame"), next((one for one in seconds if one is not None), None))

    start, stop = moment("start"), moment("stop")
    if not row.text("label"):
        raise row.error("it has no label. Fill it in, or delete the row.")
    if start == Moment():
        raise row.error("it has no start. Give a frame or a time, or delete the row.")
    if stop == Moment() and (length := moment("duration")) != Moment():
        stop = Moment(
            None if start.frame is None or length.frame is None else start.frame + length.frame,
            None if start.seconds is None or length.seconds is None else start.seconds + length.seconds,
        )
        if stop == Moment():
            raise row.error("its start and its duration are not both frames or both times. Give its end instead.")
    label, video, lane, rater, note = map(row.text, ("label", "video", "lane", "rater", "note"))
    open_from = frame_in(row, "open_from_frame")
    return Entry(label, start, None if stop == Moment() else stop, video, lane, rater, note, open_from, row.line)
