"""Edits. Each is one transaction and one entry in the log, which is also what Undo and Redo read."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from ..errors import UserError
from ..labels import new_id
from .database import Database, Row

Reversal = Literal["undo", "redo"]
Kind = Literal["do", "fixed"] | Reversal
TABLES = (
    *("recordings", "sources", "classes", "lanes", "segments", "watched", "reviewed"),
    *("instruments", "contours", "settled", "calibrations", "merged", "aliases"),
)
_OVERLAPS = """
    SELECT 1 FROM (
        SELECT start, lag(stop) OVER (PARTITION BY lane, rater ORDER BY start) AS previous_stop
        FROM labelled WHERE recording = ?
    ) WHERE start < previous_stop"""


@dataclass(frozen=True, slots=True)
class Change:
    table: str
    row_id: str
    before: Row | None
    after: Row | None

    @property
    def row(self) -> Row:
        return self.after or self.before or {}


@dataclass(frozen=True, slots=True)
class Edit:
    description: str
    kind: Kind
    changes: tuple[Change, ...]

    @property
    def tables(self) -> set[str]:
        return {change.table for change in self.changes}

    @property
    def recordings(self) -> set[str]:
        return {change.row["recording"] for change in self.changes if "recording" in change.row}


class _Rehearsed(Exception):
    pass


class Store(Database):
    before_edit: Callable[[], None] | None = None
    on_edit: Callable[[Edit], None] | None = None
    on_change: Callable[[Change], None] | None = None
    """Called for each row at once, while the edit may still fail."""
    rollbacks = 0
    _changes: list[Change] | None = None

    @property
    def rater(self) -> str:
        return self.recall("rater") or ""

    def recall(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM state WHERE name = ?", name) or "null")

    def remember(self, name: str, value: Any) -> None:
        self.run("INSERT OR REPLACE INTO state VALUES (?, ?)", name, json.dumps(value))

    def outside_version(self) -> int:
        """Changes whenever another window or a command writes to the project."""
        return self.value("PRAGMA data_version")

    @contextmanager
    def edit(self, description: str, kind: Kind = "do") -> Iterator[None]:
        """All that is put or deleted inside is stored together or not at all. An edit inside an edit joins it."""
        if self._changes is not None:
            yield
            return
        with self._collecting() as changes:
            yield
            next_undo, next_redo = self._next_steps() if kind == "fixed" else (self._next_number(), None)
            edit = self._log(Edit(description, kind, tuple(changes)), next_undo, next_redo)
        self._announce(edit)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """An edit that is rolled back at its end."""
        with suppress(_Rehearsed), self.edit(""):
            yield
            raise _Rehearsed

    def put(self, table: str, row_id: str, **values: Any) -> None:
        """Insert a row, or change those columns of it."""
        before = self.row(table, row_id)
        if before is None:
            columns = ", ".join(f'"{column}"' for column in values)
            self.run(f"INSERT INTO {table} (id, {columns}) VALUES (?{', ?' * len(values)})", row_id, *values.values())
        elif before | values != before:
            columns = ", ".join(f'"{column}" = ?' for column in values)
            self.run(f"UPDATE {table} SET {columns} WHERE id = ?", *values.values(), row_id)
        self._note(Change(table, row_id, before, self.row(table, row_id)))

    def put_row(self, table: str, row: Row) -> None:
        """Its columns may come from another project's file."""
        if table not in TABLES or not all(map(str.isidentifier, row)):
            raise UserError(f"That change is not one that EndoLab made, so {self.path} was left as it is.")
        self.put(table, row["id"], **{column: value for column, value in row.items() if column != "id"})

    def row(self, table: str, row_id: str) -> Row | None:
        return next(iter(self.rows(f"SELECT * FROM {table} WHERE id = ?", row_id)), None)

    def delete(self, table: str, column: str, value: str) -> None:
        """Delete the rows that have that value."""
        for row in self.rows(f"SELECT * FROM {table} WHERE {column} = ?", value):
            self.run(f"DELETE FROM {table} WHERE id = ?", row["id"])
            self._note(Change(table, row["id"], row, None))

    def next_position(self, table: str) -> int:
        return self.value(f"SELECT ifnull(max(position) + 1, 0) FROM {table}")

    @property
    def last_edit(self) -> int:
        return self._next_number() - 1

    def changes_work_since(self, number: int) -> bool:
        """Whether the edit under way has changed a row that an edit after that one had."""
        query = "SELECT row_id FROM changes JOIN edits ON edit = number WHERE edit > ? AND kind != 'fixed'"
        recent = {row["row_id"] for row in self.rows(query, number)}
        return any(change.row_id in recent for change in self._changes or ())

    def next_step(self, kind: Reversal) -> int | None:
        """The number of the edit that it would revert."""
        return self._next_steps()[kind == "redo"]

    def size_of(self, number: int) -> int:
        """How many rows that edit changed."""
        return self.value("SELECT max(position) + 1 FROM changes WHERE edit = ?", number)

    def undo_description(self) -> str | None:
        return self._description(self.next_step("undo"))

    def redo_description(self) -> str | None:
        return self._description(self.next_step("redo"))

    def undo(self) -> Edit:
        return self.revert("undo")

    def redo(self) -> Edit:
        return self.revert("redo")

    def revert(self, kind: Reversal) -> Edit:
        """A redo reverts the undo. Either way, the stack that it came from goes back to how it was before."""
        with self._collecting() as changes:
            target = self.next_step(kind)
            description = self._description(target)
            if target is None or description is None:
                raise UserError(f"There is nothing to {kind}.")
            clash = UserError(f"Cannot {kind} “{description}”: another rater has changed the same labels since.")
            for change in self.rows("SELECT * FROM changes WHERE edit = ? ORDER BY position DESC", target):
                table, row_id = change["table_name"], change["row_id"]
                before, after = json.loads(change["before"] or "null"), json.loads(change["after"] or "null")
                if table not in TABLES or self.row(table, row_id) != after:
                    raise clash
                if before is None:
                    self.delete(table, "id", row_id)
                else:
                    self.put_row(table, before)
            edit = Edit(description, kind, tuple(changes))
            if any(self.value(_OVERLAPS, recording) for recording in edit.recordings):
                raise clash
            undo_before, redo_before = self._next_steps(before=target)
            number = self._next_number()
            self._log(edit, *((undo_before, number) if kind == "undo" else (number, redo_before)))
        self._announce(edit)
        return edit

    @contextmanager
    def _collecting(self) -> Iterator[list[Change]]:
        if self.before_edit:
            self.before_edit()
        self._changes = []
        try:
            with self.transaction():
                yield self._changes
        except BaseException:
            self.rollbacks += 1
            raise
        finally:
            self._changes = None

    def _note(self, change: Change) -> None:
        assert self._changes is not None, "rows change only inside an edit"
        if change.before != change.after:
            self._changes.append(change)
            if self.on_change:
                self.on_change(change)

    def _log(self, edit: Edit, next_undo: int | None, next_redo: int | None) -> Edit:
        if edit.changes:
            number, now = self._next_number(), datetime.now(UTC).isoformat(timespec="milliseconds")
            entry = number, new_id(), now, self.rater, edit.description, edit.kind, next_undo, next_redo
            self.run("INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *entry)
            rows = (
                (number, position, one.table, one.row_id, *(row and json.dumps(row) for row in (one.before, one.after)))
                for position, one in enumerate(edit.changes)
            )
            self.run_for_each("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", rows)
        return edit

    def _announce(self, edit: Edit) -> None:
        if edit.changes and self.on_edit:
            self.on_edit(edit)

    def _next_number(self) -> int:
        return self.value("SELECT ifnull(max(number), 0) + 1 FROM edits")

    def _next_steps(self, before: int | None = None) -> tuple[int | None, int | None]:
        query = "SELECT * FROM edits WHERE rater = ? AND number < ? ORDER BY number DESC LIMIT 1"
        for entry in self.rows(query, self.rater, before or self._next_number()):
            return entry["next_undo"], entry["next_redo"]
        return None, None

    def _description(self, number: int | None) -> str | None:
        return self.value("SELECT description FROM edits WHERE number = ?", number)
