"""Events exported from BORIS: tabular, with a row for each start and stop, or aggregated, with both in one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ..labels import name_key
from .boris import RATER_VARIABLES, Event, Observation, contents_of, observation_name
from .document import Document
from .entries import Contents, Labelled, ReadOptions
from .numbers import TimeReader, as_seconds, number_in
from .table import TableRow, read_tables, write_table

_HEADINGS = {
    "observation": ("observationid",),
    "source": ("source", "mediafile", "mediafilepath", "mediafilename"),
    "offset": ("timeoffsets",),
    "rater": RATER_VARIABLES,
    "subject": ("subject",),
    "behaviour": ("behavior", "behaviour"),
    "modifier": ("modifiers", "modifier1"),
    "kind": ("status", "behaviortype", "behaviourtype"),
    "start": ("starts", "time"),
    "stop": ("stops",),
    "comment": ("comment", "commentstart"),
    "last_comment": ("commentstop",),
}
_KINDS: dict[str, Literal["point", "start", "stop"]] = {
    "point": "point",
    "start": "start",
    "state": "start",
    "stop": "stop",
}
_COLUMNS = (
    *("Observation id", "Media file", "Total length", "FPS", "rater", "Subject", "Behavior", "Behavioral category"),
    *("Modifiers", "Behavior type", "Start (s)", "Stop (s)", "Duration (s)", "Comment start", "Comment stop"),
)


def read(document: Document, options: ReadOptions) -> Contents | None:
    tables = read_tables(document.path, document.table, _HEADINGS, {"behaviour", "kind", "start"}.issubset)
    kinds = {name_key(row.text("kind")) for rows in tables.values() for row in rows}
    if not kinds & _KINDS.keys():  # somebody's own table may have a column of statuses too
        return None
    observations: dict[str, Observation] = {}
    for title, rows in tables.items():
        time_in = TimeReader(rows, ("start", "stop"))
        for row in rows:
            name = row.text("observation") or title or _above_header(document, "Observation id")
            if name not in observations:
                observations[name] = Observation(name, _first_video(row), row.text("rater"), _offset(document, row))
            start, stop, kind = time_in(row, "start"), time_in(row, "stop"), _KINDS.get(name_key(row.text("kind")))
            if start is None or kind is None or not row.text("behaviour"):
                raise row.error("it needs a time, a behaviour, and one of START, STOP, STATE and POINT.")
            subject, behaviour, modifier, comment = map(row.text, ("subject", "behaviour", "modifier", "comment"))
            event = Event(start, subject, behaviour, modifier, comment, kind, row.line)
            observations[name].events.append(event)
            if kind == "start" and stop is not None:
                if stop < start:
                    raise row.error("it stops before it starts.")
                observations[name].events.append(
                    event._replace(seconds=stop, comment=row.text("last_comment"), kind="stop")
                )
    return contents_of(document, list(observations.values()), options)


def write(path: Path, videos: Sequence[Labelled]) -> None:
    rows = (
        (
            *(observation_name(video.name, entry.rater), video.name + video.suffix),
            *(
                as_seconds(video.clock.duration),
                round(video.clock.rate, 3),
                entry.rater,
                entry.lane,
                entry.label,
                "",
                "",
            ),
            *("STATE", *map(as_seconds, (*entry.times, entry.times[1] - entry.times[0])), entry.note, ""),
        )
        for video in videos
        for entry in video.entries
    )
    write_table(path, _COLUMNS, rows, "," if path.suffix.lower() == ".csv" else "\t")


def _first_video(row: TableRow) -> str:
    """Newer versions write `player #1:a.mp4|b.mp4`."""
    files = re.sub(r"(?i)^player #1: *", "", row.text("source"))
    return "" if files == "NA" else re.split(r"(?i)[|;]|,? *player #\d", files)[0]


def _offset(document: Document, row: TableRow) -> float:
    cell = row.figure("offset") or _above_header(document, r"Time offset \(s\)") or "0"
    return number_in(TableRow(row.path, row.line, {"the time offset": cell}), "the time offset")


def _above_header(document: Document, name: str) -> str:
    match = re.search(rf'(?im)^"?{name}"?([,;\t])"?(.*?)"?(\1|$)', document.table[:10_000])
    return match[2].strip() if match else ""
