"""Copies of the project's database, taken automatically, and going back to one."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ..files import staged_file
from ..jobs.progress import SILENT, Progress
from . import Project
from .database import SNAPSHOTS, DamagedDatabase, is_damaged
from .store import TABLES, Store

INTERVAL = timedelta(minutes=15)
_NEWEST_KEPT, _DAYS_KEPT = 4, 7
_NAME = "%Y-%m-%dT%H%M%SZ"
_PAGES_AT_ONCE = 512
"""Edits wait only while these are copied."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    path: Path
    time: datetime


def snapshots_of(folder: Path) -> list[Snapshot]:
    """Newest first."""
    found = []
    for path in (folder / SNAPSHOTS).glob("*.sqlite"):
        with suppress(ValueError):
            found.append(Snapshot(path, datetime.strptime(path.stem, _NAME).replace(tzinfo=UTC)))
    return sorted(found, key=lambda snapshot: snapshot.time, reverse=True)


def is_due(project: Project) -> bool:
    """If the last is a while old, and there have been edits since."""
    last = next((snapshot.time for snapshot in snapshots_of(project.folder)), None)
    edited = project.store.value("SELECT time FROM edits ORDER BY number DESC LIMIT 1")
    has_labels = project.store.value("SELECT EXISTS (SELECT 1 FROM segments) OR EXISTS (SELECT 1 FROM contours)")
    if last is None or not has_labels:
        return bool(has_labels)
    return edited is not None and datetime.fromisoformat(edited) > last and datetime.now(UTC) - last > INTERVAL


def take_if_due(folder: Path, progress: Progress = SILENT) -> None:
    """The newest few are kept, and the last of each of the latest days."""
    with Project(folder) as project:
        if not is_due(project):
            return
        copy_database(project.store, project.folder / SNAPSHOTS / f"{datetime.now(UTC):{_NAME}}.sqlite", progress)
    snapshots = snapshots_of(folder)
    last_of_day = {snapshot.time.date(): snapshot for snapshot in reversed(snapshots)}
    for old in set(snapshots[_NEWEST_KEPT:]) - set(list(last_of_day.values())[-_DAYS_KEPT:]):
        old.path.unlink(missing_ok=True)


def copy_database(store: Store, out: Path, progress: Progress = SILENT) -> None:
    with staged_file(out) as draft:
        with closing(sqlite3.connect(draft)) as copy, store.explained("Cannot copy"):
            store.connection.backup(
                copy, pages=_PAGES_AT_ONCE, progress=lambda _, left, total: progress(1 - left / max(total, 1))
            )
        # The copy is checked, since that holds up no edit. A damaged one must not push out the sound snapshots.
        if is_damaged(draft):
            raise DamagedDatabase(store.path)


def restore(folder: Path, snapshot: Path, progress: Progress = SILENT) -> int:
    """As one edit, so that it can be undone and the history stays whole. Returns how many rows changed."""
    snapshot.stat()  # opening a missing one would make it
    with (
        Project(folder) as project,
        closing(Store(snapshot)) as old,
        project.store.edit(f"Restore snapshot {snapshot.stem}"),
    ):
        changed, store = 0, project.store
        for table, _ in progress.named("Restoring").over(TABLES):
            now, then = ({row["id"]: row for row in one.rows(f"SELECT * FROM {table}")} for one in (store, old))
            if table == "sources":  # where the videos lie today is no label
                then |= {key: now[key] for key in now.keys() & then.keys()}
            # Rows go before any come back, since two may want one name or place.
            stale = [key for key, row in now.items() if then.get(key) != row]
            for key in stale:
                store.delete(table, "id", key)
            fresh = [key for key, row in then.items() if now.get(key) != row]
            for key in fresh:
                store.put_row(table, then[key])
            changed += len({*stale, *fresh})
    return changed
