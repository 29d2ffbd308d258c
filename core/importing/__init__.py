"""Brings label files into a project, as one undoable step that is stored whole or not at all."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import AnswerNeeded, UserError
from ..jobs.progress import SILENT, Progress
from ..project import Project
from ..project.snapshots import take_if_due
from ..words import counted
from .reading import label_files, read_all
from .report import Imported, ImportOptions
from .storing_contours import store_shapes
from .storing_segments import store_entries


def import_labels(
    folder: Path, paths: Sequence[Path], options: ImportOptions | None = None, progress: Progress = SILENT
) -> Imported:
    options, report = options or ImportOptions(), Imported()
    with Project(folder) as project:
        found = read_all(project, label_files(paths), options, report, progress.part(0, 0.6, "Reading labels"))
        found.require_some(paths, report.notes)
        if not options.dry_run:
            take_if_due(project.folder)
        with project.store.rehearsal() if options.dry_run else project.store.edit("Import labels"):
            report.last_edit = project.store.last_edit
            store_entries(project, found.entries, options, report, progress.part(0.6, 0.8, "Storing"))
            for (recording, shapes), _ in progress.part(0.8, 1, "Storing").over(list(found.shapes.items())):
                store_shapes(project, recording, shapes, project.rater_called(options.rater or project.rater), report)
            if options.previewed_at is not None and project.store.changes_work_since(options.previewed_at):
                raise UserError("It would overwrite labels that were made after its preview. Import it again.")
            if report.replaced_by_hand and not (options.replace or options.dry_run):
                raise AnswerNeeded(
                    f"This import would overwrite {counted(report.replaced_by_hand, report.noun)} made by hand.",
                    "replace",
                    "Nothing was imported. Give --replace to go ahead, or --rater to keep both.",
                )
    return report
