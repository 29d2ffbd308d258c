"""The steps of a calibration or of finding poses, one open at a time, each saying how it stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy, QWidget

from .. import theme
from ..widgets import STRETCH, button, column, holding, label, menu_text
from ..workspace import Shared
from .state import CalibrationState


@dataclass(frozen=True, slots=True)
class Standing:
    state: Literal["to do", "done", "problem"]
    remark: str = ""


class Step(QWidget):
    title = ""

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__()
        self.state, self.shared, self.session = state, shared, state.session
        self.problem = label(role="warning", wrap=True)

    def lay_out(self, *parts: QWidget | QLayout, problem_first: bool = False) -> None:
        """Where fields can cause the problem, it goes last, so that they do not move under the mouse."""
        ordered = (self.problem, *parts) if problem_first else (*parts, self.problem)
        self.setLayout(column(*ordered, margin=8, spacing=6))

    def refresh(self) -> Standing:
        raise NotImplementedError

    def standing(self, is_done: object, remark: str = "") -> Standing:
        """With any problem that loading this step's files has met."""
        problem = self.state.rig.problems.get(self.title.lower(), "")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        return Standing("problem", "needs attention") if problem else Standing("done" if is_done else "to do", remark)


class Checklist(QScrollArea):
    def __init__(
        self, state: CalibrationState, steps: Sequence[Step], changed: SignalInstance, is_finished: Callable[[], bool]
    ) -> None:
        super().__init__(widgetResizable=True)
        self._state, self._is_finished = state, is_finished
        self.steps = {step.title: step for step in steps}
        self.standings: dict[str, Standing] = {}
        self.headers = {step.title: button(step.title, partial(self.show_step, step.title), "step") for step in steps}
        self._icons = {
            "to do": theme.icon("circle-outline", theme.FAINT),
            "done": theme.icon("check-circle", theme.ACCENT),
            "problem": theme.icon("alert", theme.WARNING),
        }
        self._follows_progress = True
        for step in steps:
            step.hide()  # until the files are read, which says where the work stands
        for header in self.headers.values():
            header.setCheckable(True)
            header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setWidget(
            holding(column(*(part for step in steps for part in (self.headers[step.title], step)), STRETCH, spacing=0))
        )
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(320)
        changed.connect(self.refresh)
        state.session.project_changed.connect(self._follow_again)

    def show_step(self, title: str) -> None:
        """From then on, the user chooses which step is open."""
        self._follows_progress = False
        self._open(title)

    def refresh(self) -> None:
        for number, (title, step) in enumerate(self.steps.items(), 1):
            standing = self.standings[title] = step.refresh()
            remark = (
                "reading…"
                if self._state.is_loading and standing.state != "done" and title in ("Camera", "Tracker", "Instrument")
                else standing.remark
            )
            self.headers[title].setText(menu_text(f" {number}  {title}" + (f" · {remark}" if remark else "")))
            self.headers[title].setIcon(self._icons[standing.state])
            step.setEnabled(self._state.session.recording is not None or number == 1)
        if self._follows_progress and not self._state.is_loading:
            unfinished = (title for title, standing in self.standings.items() if standing.state != "done")
            self._open("Check" if self._is_finished() else next(unfinished, "Check"))

    def _open(self, title: str) -> None:
        for other, step in self.steps.items():
            step.setVisible(other == title)
            self.headers[other].setChecked(other == title)
        QTimer.singleShot(30, self, lambda: self._bring_into_view(title))

    def _bring_into_view(self, title: str) -> None:
        """With the next step's header too, if there is room."""
        top, bottom = self.headers[title].y(), self.steps[title].geometry().bottom() + self.headers[title].height()
        self.verticalScrollBar().setValue(min(top, bottom - self.viewport().height()))

    def _follow_again(self) -> None:
        self._follows_progress = True
