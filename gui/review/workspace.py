"""Puts the Review workspace together."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMessageBox, QStackedWidget, QTabWidget, QWidget

from ...core.words import counted
from ..actions import Command
from ..chips import Chip
from ..form_dialog import fill_choices
from ..widgets import STRETCH, button, column, holding, label, row
from ..workspace import Shared, Workspace
from .cursor import Cursor
from .deciding import Deciding
from .figures_panel import FiguresPanel
from .groups_panel import GroupsPanel
from .queue_panel import QueuePanel
from .ribbons import Ribbons
from .state import ReviewState
from .stretch_panel import StretchPanel

_NARROWEST = 370
_FIRST_STEPS = ("train", "predict_all", "import_predictions", "import_predictions_folder")


class ReviewWorkspace(Workspace):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.canvas)
        self._shared, session = shared, shared.session
        self.state = state = ReviewState(session)
        self.cursor = cursor = Cursor(session, state, shared.timeline.view)
        self.ribbons = Ribbons(session, state, cursor, shared.timeline)
        self._deciding = Deciding(shared, state, cursor)
        self.stretch = StretchPanel(shared, state, cursor, self._deciding)
        self.queue, self.groups = QueuePanel(session, state, cursor), GroupsPanel(shared, state, cursor)
        self.figures = FiguresPanel(session, state, cursor)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title, page in (("Queue", self.queue), ("Groups", self.groups), ("Figures", self.figures)):
            self.tabs.addTab(page, title)
        shared.actions.add("Review", Command("review_tab", "Queue, Groups or Figures", self._turn_tab, ("Ctrl+Tab",)))
        shared.actions.add("Review", Command("remove_source", "Remove these predictions…", self._remove_source))
        self.models = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.models.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.models.activated.connect(lambda: state.choose(self.models.currentData()))
        heading = row(self.models, button("Predict…", shared.actions["predict_all"].trigger), margin=6)
        heading.setStretch(0, 1)
        self.panel = self._pages = QStackedWidget()
        self._pages.addWidget(self._empty_page())
        self._pages.addWidget(holding(column(heading, self.stretch, self.tabs, spacing=0)))
        self._chip: Chip | None = None
        shared.canvas.chip_sources.append(lambda: self._chip if self.is_active else None)
        state.changed.connect(self._refresh)
        session.recording_changed.connect(self._refresh)
        state.threshold_moved.connect(self.ribbons.recolour)

    def set_active(self, is_active: bool) -> None:
        super().set_active(is_active)
        self.panel.setMinimumWidth(_NARROWEST if is_active else 1)
        self._deciding.class_keys.set_on(is_active)
        self.cursor.set_on(is_active)
        self.state.set_on(is_active)
        if self.state.is_reading and self.state.review is None:
            self._refresh()

    def cancel(self) -> bool:
        return self.cursor.back()

    def confirm(self) -> None:
        self._deciding.accept()

    def close(self) -> None:
        for page in (self.queue, self.groups):
            page.strip.helper.close()

    def _empty_page(self) -> QWidget:
        actions = self._shared.actions
        self._advice = label(wrap=True)
        steps = (button(actions[name].text(), actions[name].trigger) for name in _FIRST_STEPS)
        return holding(column(self._advice, *steps, STRETCH, margin=12, spacing=8))

    def _remove_source(self) -> None:
        session, review = self._shared.session, self.state.review
        question = "Remove them from this project? Labels and models stay, but Undo cannot bring predictions back."
        if review and QMessageBox.question(self.panel, review.card.title, question) == QMessageBox.StandardButton.Yes:
            session.project.runs.remove_predictions(review.card.id)
            session.notice_outside_edits()

    def _turn_tab(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % self.tabs.count())

    def _refresh(self) -> None:
        if not self.is_active:
            return
        state = self.state
        self._pages.setCurrentIndex(state.review is not None)
        nothing = "There are no predictions to review yet. Train a model and predict, or import predictions."
        self._advice.setText("Reading the predictions…" if state.is_reading else nothing)
        titles = {
            one.card.id: f"{one.number} · {one.card.title} · {counted(len(one.paths), 'video')}"
            for one in state.sources
        }
        fill_choices(self.models, titles, state.review and state.review.card.id)
        self.ribbons.refresh()
        recording = self._shared.session.recording
        has_learned = state.review and recording and state.review.learned_from(recording)
        self._chip = Chip("The model learned from this video") if has_learned else None
        self._shared.canvas.update()
