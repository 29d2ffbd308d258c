"""Puts a snapshot in the place of a project's database that is damaged."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..errors import UserError
from ..files import staged_file
from ..jobs.progress import SILENT, Progress
from . import DATABASE
from .database import is_damaged
from .snapshots import Snapshot, snapshots_of


def last_sound_snapshot(folder: Path, progress: Progress = SILENT) -> Snapshot | None:
    for snapshot, _ in progress.over(snapshots_of(folder)):
        with suppress(UserError):
            if not is_damaged(snapshot.path):
                return snapshot
    return None


def recover(folder: Path, snapshot: Path | None = None, progress: Progress = SILENT) -> str:
    """By default from the last sound one. The damaged file is kept. Returns what to tell the user."""
    database = folder / DATABASE
    if not is_damaged(database):
        raise UserError(f"{folder} is not damaged, so it was left as it is. `endolab snapshots` goes back in time.")
    if snapshot is None:
        snapshot = last.path if (last := last_sound_snapshot(folder)) else None
    elif is_damaged(snapshot):
        snapshot = None
    if snapshot is None:
        raise UserError(f"{folder} has no sound snapshot to go back to. Restore {DATABASE} from a backup.")
    kept = folder / f"damaged-{datetime.now():%Y-%m-%d-%H%M%S}.sqlite"
    for source, target in ((database, kept), (snapshot, database)):
        with staged_file(target) as draft:
            shutil.copyfile(source, draft)
    times = (f" of {one.time.astimezone():%Y-%m-%d %H:%M}" for one in snapshots_of(folder) if one.path == snapshot)
    return f"The project is back at the snapshot{next(times, '')}. The damaged file is kept as {kept.name}."
