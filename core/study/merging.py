"""Takes in what was done in a copy of the project, as one undoable step. Where both changed a thing, both are kept."""

from dataclasses import dataclass, field
from pathlib import Path

from ..errors import UserError
from ..jobs.progress import SILENT, Progress
from ..project import Project
from ..project.snapshots import take_if_due
from ..words import counted, listed
from .merging_labels import merge_contours, merge_segments
from .merging_things import Things
from .news import news_from


@dataclass(slots=True)
class Merged:
    edits: int = 0
    raters: list[str] = field(default_factory=list)
    segments: int = 0
    contours: int = 0
    conflicts: list[str] = field(default_factory=list)

    def summary(self) -> list[str]:
        if not self.edits:
            return ["That copy has nothing new."]
        changed = f"{counted(self.segments, 'segment')} and {counted(self.contours, 'contour')}"
        lines = [f"{counted(self.edits, 'edit')} by {listed(self.raters)}, which add, change or remove {changed}."]
        return [*lines, f"{counted(len(self.conflicts), 'conflict')}{':' if self.conflicts else '.'}", *self.conflicts]


def merge_copy(folder: Path, copy: Path, dry_run: bool = False, progress: Progress = SILENT) -> Merged:
    """The copy is only read. Merging it again takes in only what is new since."""
    report = Merged()
    with Project(folder) as ours, Project(copy) as theirs:
        if ours.folder == theirs.folder:
            raise UserError("That is this project itself. Choose the copy that came back.")
        if not dry_run:
            take_if_due(ours.folder)
        progress(0.1, "Merging")
        with theirs.store.snapshot(), ours.store.rehearsal() if dry_run else ours.store.edit(f"Merge {theirs.name}"):
            edits, news = news_from(theirs.store, ours.store)
            things = Things(ours, theirs, report.conflicts)
            things.merge(news)
            report.segments = merge_segments(things, news["segments"], news["watched"])
            progress(0.5)
            report.contours = merge_contours(things, news["contours"])
            things.tidy(news)
            for edit in edits:
                ours.store.put("merged", edit.pop("id"), **edit)
            named = [edit for edit in edits if edit["description"]]
            report.edits, report.raters = len(named), sorted({edit["rater"] for edit in named})
    return report
