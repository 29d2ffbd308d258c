"""Asks which ribbons go in a figure."""

from PySide6.QtWidgets import QCheckBox, QWidget

from ...core.errors import UserError
from ...core.jobs.job import Job
from ..check_list import CheckList
from ..form_dialog import FormDialog, choices
from ..output_field import OutputField
from ..session import Session


def ask_for_figure(parent: QWidget, session: Session, lane: str, rater: str | None) -> None:
    project, labelled = session.project, session.project.segments.frames_labelled()
    recordings = project.recordings.all()
    videos = CheckList(
        "Videos", {one.name: one.name for one in recordings}, [one.name for one in recordings if one.id in labelled]
    )
    kind, out = choices({".svg": "SVG", ".pdf": "PDF", ".png": "PNG, at 300 dpi"}), OutputField(project.folder.parent)
    predictions, codes = (
        QCheckBox("Under each, its latest prediction"),
        QCheckBox("Codes in place of the videos' names"),
    )
    kind.activated.connect(lambda: out.suggest(f"{project.name}-ribbons", kind.currentData()))
    kind.activated.emit(0)

    def start() -> None:
        if not videos.checked:
            raise UserError("Tick at least one video.")
        path = out.path
        chosen = {
            "videos": videos.checked,
            "lane": lane,
            "rater": rater,
            "predictions": predictions.isChecked(),
            "codes": codes.isChecked(),
        }
        job = Job("endolab.core.study.figure:write_figure", {"folder": project.folder, "out": path, **chosen})
        session.jobs.start("Drawing", job, lambda _: session.told.emit(f"Wrote {path}.", False))
        parent.hide()

    fields = {"": videos, "Predictions": predictions, "Names": codes, "Format": kind, "To": out}
    FormDialog(
        parent,
        "Save the ribbons",
        "It is 7 inches wide, and in SVG and PDF its text can be edited.",
        fields,
        start,
        "Save",
    )
