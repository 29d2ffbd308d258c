"""Asks what to export, in which format, and where to."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from ...core.errors import AnswerNeeded
from ...core.exporting.report import PICTURE_FORMATS, ExportOptions
from ...core.formats import FORMATS
from ...core.formats.entries import LabelFormat
from ...core.jobs.job import Job
from ...core.labels import CONSENSUS
from .. import preferences
from ..form_dialog import FormDialog, choices, number_field
from ..output_field import OutputField
from ..session import Session

_WRITABLE = {name: one for name, one in (FORMATS | PICTURE_FORMATS).items() if one.writer or one.holds == "pictures"}
_ORDER = ("activities", "contours", "pictures")
_ABOUT = "Labels, contours or pictures. Pictures keep to the endoscope's region, and leave out what is out of body."


class ExportForm(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, project = session, session.project
        names = sorted(
            _WRITABLE,
            key=lambda name: (_ORDER.index(_WRITABLE[name].holds), _WRITABLE[name].module != "segments_table"),
        )
        titles = {name: f"{_WRITABLE[name].holds.capitalize()}: {_WRITABLE[name].title}" for name in names}
        self.format = choices(titles, preferences.recall("export format"))
        self.format.setMaxVisibleItems(len(titles))
        this = {session.recording.name: f"Only {session.recording.name}"} if session.recording else {}
        self.video = choices({"": "All", **this})
        raters = {"": "Everybody", **{name: name for name in project.raters()}, CONSENSUS: "Settled or undisputed"}
        self.rater = choices({project.rater: project.rater} if project.is_blind else raters)
        self.lane = choices(
            {"": "All, or the first that has labels", **{one.name: one.name for one in project.lanes.all()}}
        )
        self.per_second = number_field(1, 0.01, 1000, " a second", 1)
        self.pictures, self.codes = QCheckBox("With their frames"), QCheckBox("Codes in place of the videos' names")
        self.out = OutputField(project.folder.parent)
        fields = {"Format": self.format, "Videos": self.video, "Rater": self.rater, "Lane": self.lane}
        more = {"Frames": self.per_second, "Contours": self.pictures, "Names": self.codes, "To": self.out}
        super().__init__(parent, "Export", _ABOUT, {**fields, **more}, self._start, "Export")
        for signal in (self.format.activated, self.video.activated, self.pictures.toggled, self.codes.toggled):
            signal.connect(self.adapt)
        self.adapt()

    @property
    def _format(self) -> LabelFormat:
        return _WRITABLE[self.format.currentData()]

    def adapt(self) -> None:
        chosen, name, form = self._format, self.format.currentData(), self.findChild(QFormLayout)
        assert form is not None
        for field, is_needed in (
            (self.per_second, name == "frames"),
            (self.pictures, chosen.holds == "contours"),
            (self.lane, chosen.holds != "contours"),
        ):
            form.setRowVisible(field, is_needed)
        is_one_video = chosen.file_for == "video" and bool(self.video.currentData())
        is_file = (chosen.file_for == "all" or is_one_video) and not self._with_pictures
        video = self._session.recording if is_one_video else None
        stem = (
            f"{video.code if self.codes.isChecked() else video.name}{chosen.ending}"
            if video
            else f"{self._session.project.name}-{name}"
        )
        self.out.suggest(stem, chosen.suffixes[0] if is_file else "")

    @property
    def _with_pictures(self) -> bool:
        return self.pictures.isChecked() and self._format.holds == "contours"

    def _start(self) -> None:
        session, name = self._session, self.format.currentData()
        arguments = {
            "folder": session.project.folder,
            "out": self.out.path,
            "format_name": name,
            "video": self.video.currentData() or None,
            "rater": self.rater.currentData() or None,
            "options": ExportOptions(
                self.lane.currentData() or None, self.codes.isChecked(), self._with_pictures, self.per_second.value()
            ),
        }
        preferences.remember("export format", name)
        session.jobs.start(
            "Exporting",
            Job("endolab.core.exporting:export_labels", arguments),
            lambda exported: session.told.emit(exported.summary(), False),
            lambda error: (
                session.told.emit(f"{error.question} Export again, and choose one.", True)
                if isinstance(error, AnswerNeeded)
                else session.report(error)
            ),
        )
