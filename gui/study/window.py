"""The study's own window. A click on a ribbon or a row leads back to that frame."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QDialog, QTabWidget, QWidget

from ...core.jobs.job import Job
from ...core.labels import CONSENSUS, Recording
from ...core.study.agreement import Agreement
from ...core.study.overview import Overview
from ..form_dialog import fill_choices
from ..helper import Helper
from ..session import Session
from ..widgets import STRETCH, button, column, label, row
from .figure_form import ask_for_figure
from .history_page import HistoryPage
from .ribbon_list import RibbonPage
from .statistics import ActivityPage, AgreementPage, TransitionPage


class StudyWindow(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, self._parent = session, parent
        self.ribbons, self.activities, self.transitions = (
            RibbonPage(self.go_to),
            ActivityPage(self.go_to),
            TransitionPage(self.go_to),
        )
        self.agreement, self.history = AgreementPage(), HistoryPage(session, self.go_to)
        self._pages = {
            "Overview": self.ribbons,
            "Time for each activity": self.activities,
            "Transitions": self.transitions,
            "Agreement": self.agreement,
            "History": self.history,
        }
        self.tabs, self.lane, self.rater = QTabWidget(documentMode=True), QComboBox(), QComboBox()
        for title, page in self._pages.items():
            self.tabs.addTab(page, title)
        self.helper, self._status = Helper(self), label(role="hint")
        self.helper.answered.connect(self._receive)
        self.helper.failed.connect(lambda _, error: self._status.setText(str(error)))
        for signal in (self.tabs.currentChanged, self.lane.activated, self.rater.activated):
            signal.connect(self._ask)
        session.edited.connect(lambda: self._ask() if self.isVisible() else None)
        figure = button("Save the ribbons as a figure…", lambda: ask_for_figure(self, session, *self._chosen))
        close = button("Close", self.hide)
        for one in (figure, close):
            one.setAutoDefault(False)
        bottom = row(
            label("Lane"), self.lane, label("Rater"), self.rater, self._status, STRETCH, figure, close, spacing=8
        )
        self.setLayout(column(self.tabs, bottom, margin=10, spacing=8))
        self.resize(parent.size() - QSize(120, 110))

    def show_tab(self, title: str) -> None:
        project = self._session.project
        self.setWindowTitle(f"The study {project.name}")
        lanes = [one.name for one in project.lanes.all()]
        raters = {"": "Settled or undisputed", **{name: name for name in project.raters() if name != CONSENSUS}}
        for box, titles, usual in (
            (self.lane, dict(zip(lanes, lanes, strict=True)), project.lanes.choose().name),
            (self.rater, raters, ""),
        ):
            fill_choices(box, titles, box.currentData() if box.currentData() in titles else usual)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tabs.setCurrentWidget(self._pages[title])
        self._ask()
        self.show()
        self.activateWindow()

    def go_to(self, recording: Recording, frame: int | None = None, seconds: float = 0) -> None:
        session = self._session
        self.hide()
        if session.recording is None or recording.id != session.recording.id:
            session.show(session.project.recordings.get(recording.id))
        session.player.seek(session.player.clock.frame_at(seconds) if frame is None else frame)
        session.hinted.emit("Ctrl+U goes back to the overview.")

    @property
    def _chosen(self) -> tuple[str, str | None]:
        return self.lane.currentData(), self.rater.currentData() or None

    def _ask(self) -> None:
        page, (lane, rater), folder = self.tabs.currentWidget(), self._chosen, self._session.project.folder
        self.rater.setItemText(0, "Everybody" if page in (self.history, self.agreement) else "Settled or undisputed")
        self.lane.setEnabled(page is not self.history)
        self.rater.setEnabled(page is not self.agreement)
        self._status.setText("" if page is self.history else "Reading…")
        if page is self.history:
            self.history.refresh(rater)
        elif page is self.agreement:
            self.helper.ask(Job("endolab.core.study.agreement:agreement_of", {"folder": folder, "lane": lane}))
        else:
            self.helper.ask(
                Job("endolab.core.study.overview:overview_of", {"folder": folder, "lane": lane, "rater": rater})
            )

    def _receive(self, _: object, answer: Overview | Agreement) -> None:
        self._status.setText("")
        if isinstance(answer, Agreement):
            self.agreement.show_agreement(answer)
        else:
            for page in (self.ribbons, self.activities, self.transitions):
                page.show_overview(answer)
