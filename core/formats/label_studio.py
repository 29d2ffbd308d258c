"""Label Studio's timeline labels, whose ranges count frames from 1 and include both ends."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from pydantic import Field

from ..files import write_whole
from ..labels import name_key
from ..words import counted
from .document import Document, Lenient
from .entries import Contents, Entry, Labelled, Moment, ReadOptions


class _Range(Lenient):
    start: int = Field(ge=0, lt=10**12)
    end: int = Field(ge=0, lt=10**12)


class _Value(Lenient):
    ranges: list[_Range] = Field(default_factory=list)
    timelinelabels: list[str] = Field(default_factory=list)


class _Meta(Lenient):
    text: list[str] = Field(default_factory=list)


class _Result(Lenient):
    from_name: str = ""
    value: _Value = _Value()
    meta: _Meta = _Meta()


class _Annotation(Lenient):
    result: list[_Result]
    completed_by: Any = None
    was_cancelled: bool = False

    @property
    def annotator(self) -> str:
        who = self.completed_by
        return str(who.get("email") or who.get("id")) if isinstance(who, dict) else f"annotator {who}"


class _Task(Lenient):
    data: dict[str, Any]
    annotations: list[_Annotation] = Field(default_factory=list)

    @property
    def video(self) -> str:
        """An upload gets eight digits in front of its name."""
        place = self.data.get("video") or next((one for one in self.data.values() if isinstance(one, str)), "")
        name = unquote(re.sub(r"\?(?!d=).*", "", str(place)))
        return re.sub(r"^/data/upload/(\d+/)?[0-9a-f]{8}-|^.*\?d=", "", name)


def read(document: Document, options: ReadOptions) -> Contents | None:
    listed = document.json if isinstance(document.json, list) else [document.json]
    if not (listed and isinstance(listed[0], dict) and {"data", "annotations"} <= listed[0].keys()):
        return None
    tasks, contents = (
        document.parsed(list[_Task], "Label Studio", listed),
        Contents(may_overlap=True, is_collection=True),
    )
    done = [(task, one) for task in tasks for one in task.annotations if not one.was_cancelled]
    results = [
        (task, one.annotator, result) for task, one in done for result in one.result if result.value.timelinelabels
    ]
    has_raters, has_lanes = (
        len({one[1] for one in results}) > 1,
        len({name_key(one[2].from_name) for one in results}) > 1,
    )
    for task, annotator, result in results:
        rater = annotator if has_raters else str(task.data.get("rater", ""))
        lane = result.from_name if has_lanes or "rater" in task.data else ""
        contents.entries += (
            Entry(
                label,
                Moment(max(one.start - 1, 0)),
                Moment(one.end),
                task.video,
                lane,
                rater,
                "\n".join(result.meta.text),
            )
            for label in result.value.timelinelabels
            for one in result.value.ranges
        )
    if others := sum(len(one.result) for _, one in done) - len(results):
        contents.notes.append(f"Left out {counted(others, 'result')} of other kinds than timeline labels.")
    return contents


def write(path: Path, videos: Sequence[Labelled]) -> None:
    """A task for each video and rater."""
    tasks = [
        {
            "data": {"video": quote(video.name + video.suffix), "rater": rater},
            "annotations": [
                {"result": [_result(entry, place) for place, entry in enumerate(video.entries) if entry.rater == rater]}
            ],
        }
        for video in videos
        for rater in sorted({entry.rater for entry in video.entries})
    ]
    write_whole(path, json.dumps(tasks).encode())


def _result(entry: Entry, place: int) -> dict[str, Any]:
    value = {"ranges": [{"start": entry.frames[0] + 1, "end": entry.frames[1]}], "timelinelabels": [entry.label]}
    names = {"id": f"r{place}", "type": "timelinelabels", "from_name": entry.lane, "to_name": "video"}
    return {**names, "value": value} | ({"meta": {"text": [entry.note]}} if entry.note else {})
