"""Who changed what, and when."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from ..labels import Recording
from ..project import Project
from ..project.database import Row
from .news import titled

_LATEST = """
    SELECT * FROM (
        SELECT number, time, rater, description, kind, NULL AS video FROM edits WHERE kind != 'fixed'
        UNION ALL SELECT NULL, time, rater, description, 'do', video FROM merged WHERE description != ''
    ) WHERE rater = ifnull(?, rater) ORDER BY time DESC, number DESC LIMIT ?"""
_MOST_CHANGES = 8


@dataclass(frozen=True, slots=True)
class Happening:
    time: datetime
    rater: str
    description: str
    recording: Recording | None
    frame: int | None
    changes: str


def history_of(project: Project, most: int, rater: str | None = None) -> Iterator[Happening]:
    """Newest first. Of an edit made in a copy, the changes are listed under its merge."""
    recordings = {one.id: one for one in project.recordings.all()}
    classes = {row["id"]: row["name"] for row in project.store.rows("SELECT id, name FROM classes")}
    for edit in project.store.rows(_LATEST, rater, most):
        query = (
            "SELECT * FROM changes WHERE edit = ? AND table_name IN ('segments', 'contours') ORDER BY position LIMIT ?"
        )
        rows = project.store.rows(query, edit["number"], _MOST_CHANGES + 1)
        pairs = [(json.loads(row["before"] or "null"), json.loads(row["after"] or "null")) for row in rows]
        first = (pairs[0][1] or pairs[0][0]) if pairs else {}
        changes = [" → ".join(_described(row, classes) for row in pair) for pair in pairs[:_MOST_CHANGES]]
        yield Happening(
            datetime.fromisoformat(edit["time"]).astimezone(),
            edit["rater"],
            titled(edit),
            recordings.get(first.get("recording") or edit["video"]),
            first.get("frame", first.get("start")),
            "; ".join(changes + ["…"] * (len(pairs) > _MOST_CHANGES)),
        )


def _described(row: Row | None, classes: dict[str, str]) -> str:
    if row is None:
        return "nothing"
    if "frame" in row:
        return f"a contour in frame {row['frame']}"
    return f"{classes.get(row['label'], 'a deleted class')} {row['start']}–{row['stop']}"
