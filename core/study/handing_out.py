"""A copy of the project for a colleague's laptop."""

from contextlib import closing
from pathlib import Path

from ..errors import UserError
from ..files import relative_path, staged_folder
from ..jobs.progress import SILENT, Progress
from ..labels import CONSENSUS
from ..out_of_body import is_out_of_body
from ..project import DATABASE, Project
from ..project.snapshots import copy_database
from ..project.store import Store


def hand_out(folder: Path, out: Path, rater: str, blind: bool = True, progress: Progress = SILENT) -> None:
    """It has no videos, models, predictions or history. If it is blind, nobody else's labels are in it at all."""
    with Project(folder) as project, staged_folder(out, must_be_empty=True) as draft:
        rater, sources = project.rater_called(rater), project.recordings.sources
        if rater == CONSENSUS and blind:
            raise UserError("The consensus is made from the others' labels, so it cannot work blind.")
        copy_database(project.store, draft / DATABASE, progress.named("Copying"))
        with closing(Store(draft / DATABASE)) as copy:
            with copy.transaction():
                # Its edits stay known by their ids, so that merging either way tells old from new.
                copy.run("INSERT OR IGNORE INTO merged SELECT id, '', '', '', NULL FROM edits")
                copy.run("UPDATE merged SET time = '', rater = '', description = '', video = NULL")
                for table in ("changes", "edits", "state", "proposals", "settled"):
                    copy.run(f"DELETE FROM {table}")
                for source in sources.all():
                    path = relative_path(sources.find(source) or sources.places(source)[0], out)
                    copy.run("UPDATE sources SET path = ?, absolute_path = ? WHERE id = ?", path, path, source["id"])
                copy.remember("rater", rater)
                copy.remember("blind", blind)
                if blind:
                    _keep_only(copy, project, rater)
            copy.run("VACUUM")  # deleted rows linger in the file until then


def _keep_only(copy: Store, project: Project, rater: str) -> None:
    """Out-of-body marks stay, so that exports from the copy respect them."""
    marks = [one.id for one in project.classes.all() if is_out_of_body(one.name)]
    marks += [one.id for one in project.lanes.all() if is_out_of_body(one.name)]
    slots = ", ".join("?" * len(marks))
    copy.run(
        f"DELETE FROM segments WHERE rater != ? AND label NOT IN ({slots}) AND lane NOT IN ({slots})", rater, *marks * 2
    )
    copy.run("DELETE FROM watched WHERE id NOT IN (SELECT id FROM segments)")
    for table in ("contours", "reviewed"):
        copy.run(f"DELETE FROM {table} WHERE rater != ?", rater)
