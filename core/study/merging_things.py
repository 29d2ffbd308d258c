"""Merges what labels refer to: videos, classes, lanes and instruments.

A colleague who removes a video, a class or a lane is only tidying their copy, so that is never taken in.
"""

from contextlib import suppress

from ..errors import UserError
from ..labels import name_key
from ..project import Project
from ..project.database import Row
from .news import News

_REFERENCES = {"recording": "recordings", "lane": "lanes", "label": "classes", "instrument": "instruments"}
_KINDS = {"recordings": "video", "classes": "class", "lanes": "lane", "instruments": "instrument"}
_OWN_COLUMNS = ("id", "position", "key", "merged_into", "result", "job")


class Things:
    def __init__(self, ours: Project, theirs: Project, conflicts: list[str]) -> None:
        self.ours, self.theirs, self.conflicts = ours, theirs, conflicts
        self._aliases = {row["id"]: row["own"] for row in ours.store.rows("SELECT * FROM aliases")}
        self._ids: dict[str, str] = {}

    def merge(self, news: News) -> None:
        for table in _KINDS:
            for key, (before, after) in news[table].items():
                if after and not before and not after.get("merged_into"):
                    self.own_id(table, key, is_new=True)
                elif after and before:
                    self._revise(table, self._aliases.get(key, key), before, after)
        for key, (before, after) in news["calibrations"].items():
            if after and not self.ours.store.value("SELECT 1 FROM calibrations"):
                self.ours.store.put_row("calibrations", after)
            elif after and before:
                self._revise("calibrations", key, before, after)
            elif after:
                self.conflicts.append("Both have set up a calibration. This one's stays.")
        for table in ("reviewed", "merged"):
            for key, (_, after) in news[table].items():
                if after and not self.ours.store.row(table, key):
                    self.ours.store.put_row(table, self.translated(after))

    def tidy(self, news: News) -> None:
        for table, kind in _KINDS.items():
            for key, (before, after) in news[table].items():
                own = self._aliases.get(key, key)
                if not before or (after and not after.get("merged_into")) or not self.ours.store.row(table, own):
                    continue
                if table != "instruments":
                    self.conflicts.append(f"The copy no longer has the {kind} “{before['name']}”. It stays here.")
                elif not self.ours.contours.origins(own):
                    self.ours.store.delete(table, "id", own)

    def still_has(self, row: Row) -> bool:
        """Whether the copy still has the row's video, lane and class."""
        return all(
            self.theirs.store.row(_REFERENCES[one], row[one]) for one in ("recording", "lane", "label") if one in row
        )

    def translated(self, row: Row) -> Row:
        """In this project's ids. Whatever it refers to is brought in if it is lacking."""
        return row | {column: self.own_id(table, row[column]) for column, table in _REFERENCES.items() if column in row}

    def own_id(self, table: str, key: str, is_new: bool = False) -> str:
        if key not in self._ids:
            own = self._aliases.get(key, key)
            if not self.ours.store.row(table, own) and (row := self.theirs.store.row(table, key)):
                own = self._bring(table, self.translated(row), is_new)
            successor = self.ours.classes.successor(own, "") if table == "classes" else None
            self._ids[key] = successor.id if successor else own
        return self._ids[key]

    def name_of(self, table: str, key: str) -> str:
        return (self.ours.store.row(table, key) or {}).get("name", "")

    def _bring(self, table: str, row: Row, is_new: bool) -> str:
        store, key = self.ours.store, row["id"]
        others = [one for one in store.rows(f"SELECT * FROM {table}") if not one.get("merged_into")]
        if twin := next((one for one in others if self._are_twins(table, one, row)), None):
            store.put("aliases", key, own=twin["id"])
            return twin["id"]
        while table == "recordings" and name_key(row["name"]) in (name_key(one["name"]) for one in others):
            row["name"] += " (copy)"
        if table == "classes":
            row |= {"merged_into": None, "key": "" if row["key"] in (one["key"] for one in others) else row["key"]}
        self.ours.store.put_row(table, row | ({"position": store.next_position(table)} if "position" in row else {}))
        sources = self.theirs.recordings.sources
        for source in sources.of(key) if table == "recordings" else ():
            self.ours.store.put_row(
                "sources",
                source | self.ours.recordings.sources.paths(sources.find(source) or sources.places(source)[0]),
            )
        if not is_new:
            self.conflicts.append(
                f"The {_KINDS[table]} “{row['name']}” was removed here, but the copy uses it. It is back."
            )
        return key

    def _are_twins(self, table: str, own: Row, row: Row) -> bool:
        if table == "recordings":
            ours, theirs = (
                [source["fingerprint"] for source in project.recordings.sources.of(one["id"])]
                for project, one in ((self.ours, own), (self.theirs, row))
            )
            return ours == theirs and not self.theirs.store.row(table, own["id"])
        if table == "instruments" and (self.theirs.store.row(table, own["id"]) or own["id"] in self._ids.values()):
            return False
        return (name_key(own["name"]), own.get("recording")) == (name_key(row["name"]), row.get("recording"))

    def _revise(self, table: str, key: str, before: Row, after: Row) -> None:
        own = self.ours.store.row(table, key)
        if own is None:
            return
        for column in (one for one in own if one not in _OWN_COLUMNS and after.get(one) != before.get(one)):
            if own[column] in (before[column], after[column]):
                with suppress(UserError):  # another has that name here
                    self.ours.store.put(table, key, **{column: after[column]})
                    continue
            thing = f"{_KINDS[table]} “{before['name']}”" if table in _KINDS else "calibration"
            self.conflicts.append(f"The copy changed the {column} of the {thing}, which clashes. This one's stays.")
