"""What a copy's log holds that this project has not seen."""

import json
from collections import defaultdict
from typing import NamedTuple

from ..project.database import Row
from ..project.store import Store


class Revision(NamedTuple):
    """A row before the first of the copy's new edits, and after the last."""

    before: Row | None
    after: Row | None


News = dict[str, dict[str, Revision]]
"""By table and id."""


def news_from(copy: Store, own: Store) -> tuple[list[Row], News]:
    """Also the new edits, as rows of `merged`."""
    known = {row["id"] for row in own.rows("SELECT id FROM edits UNION ALL SELECT id FROM merged")}
    edits, news = [], defaultdict[str, dict[str, Revision]](dict)
    for edit in copy.rows("SELECT * FROM edits ORDER BY number"):
        if edit["id"] in known:
            continue
        video = None
        for change in copy.rows("SELECT * FROM changes WHERE edit = ? ORDER BY position", edit["number"]):
            rows, (before, after) = (
                news[change["table_name"]],
                (json.loads(change[one] or "null") for one in Revision._fields),
            )
            rows[change["row_id"]] = Revision(rows.get(change["row_id"], Revision(before, None)).before, after)
            video = video or (after or before).get("recording")
        description = "" if edit["kind"] == "fixed" else titled(edit)
        edits.append(
            {"id": edit["id"], "time": edit["time"], "rater": edit["rater"], "description": description, "video": video}
        )
    for table, rows in news.items():
        news[table] = {key: one for key, one in rows.items() if one.before != one.after}
    return edits, news


def titled(edit: Row) -> str:
    return {"undo": "Undo: ", "redo": "Redo: "}.get(edit["kind"], "") + edit["description"]
