"""Solving in the background, and adjusting by hand."""

import math
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import Signal

from ...calibration.result import Result
from ...calibration.solving.solve import Step as SolverStep
from ...core.errors import UserError
from ...core.jobs.job import Job
from .. import theme
from ..actions import Command
from ..form_dialog import choices
from ..jobs import RunningJob
from ..widgets import STRETCH, button, label, row, tool_button
from ..workspace import Shared
from .checklist import Standing, Step
from .drag_tool import DragTool
from .parameter_grid import ParameterGrid
from .scores import Scores
from .state import CalibrationState

_SOLVERS = {"contour": "Contour solver", "ternary": "Ternary search (the paper's)", "none": "Only check these values"}


class SolveStep(Step):
    title = "Solve"
    started = Signal()
    solved = Signal()

    def __init__(self, state: CalibrationState, shared: Shared, scores: Scores) -> None:
        super().__init__(state, shared)
        self._scores, self._failure = scores, ""
        self._failed_inputs: object = None
        self._job: RunningJob | None = None
        self.history: list[float] = []
        shared.actions.add(
            "Calibration",
            Command("solve", "Solve", self.solve, ("F5",)),
            Command(
                "reset",
                "Back to the nominal mounts",
                lambda: state.set("Back to the nominal mounts", corrections={}),
                icon="restore",
            ),
        )
        shared.actions["reset"].setIconText("Reset")
        shared.tools.add(
            "Calibration", DragTool(state), "drag", "Drag the model in the picture", "Shift+M", "cursor-move"
        )
        self.solver, self._total, self.grid = choices(_SOLVERS), label(role="hint"), ParameterGrid(state, shared.canvas)
        self._plot = pg.PlotWidget(background=theme.WINDOW, enableMenu=False)
        self._plot.setFixedHeight(100)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.getAxis("left").setTickDensity(0.5)
        self._plot.hide()
        self._curve = self._plot.plot(pen=pg.mkPen(theme.ACCENT, width=2))
        by_hand = row(*(tool_button(shared.actions[name], with_text=True) for name in ("drag", "reset")), STRETCH)
        self.lay_out(
            row(self.solver, button("Solve  F5", self.solve, "primary")),
            self._plot,
            self._total,
            self.grid,
            by_hand,
            problem_first=True,
        )
        scores.totalled.connect(self._show_total)

    def solve(self) -> None:
        session = self.session
        if self._job in session.jobs.running:
            raise UserError("The solver is still running. Wait for it, or cancel it at the bottom of the window.")
        if not any(self.state.outlines.values()) and session.project.proposals.count():
            raise UserError("Proposed contours count only once they are accepted. F4 shows them.")
        self.shared.tools.put_down()
        self.history, self._failure = [], ""
        job = Job(
            "endolab.calibration.in_project:solve_in_project",
            {"folder": session.project.folder, "solver": self.solver.currentData()},
        )
        self._job = session.jobs.start("Solving", job, self._on_result, partial(self._on_failure, self._inputs))
        self._job.partial.connect(self._on_step)
        self._job.ended.connect(lambda: self.state.try_out(None))
        self._plot.hide()
        self.state.changed.emit()
        self.started.emit()

    def refresh(self) -> Standing:
        state = self.state
        standing = self.standing(
            state.result_is_current,
            state.result.solver if state.result and state.result_is_current else "out of date" if state.result else "",
        )
        self._failure = self._failure if self._failed_inputs == self._inputs else ""
        self.problem.setText(self._failure)
        self.problem.setVisible(bool(self._failure))
        return Standing("problem", "failed") if self._failure else standing

    def _on_step(self, step: SolverStep) -> None:
        self.state.try_out(step.estimate)
        if not math.isfinite(step.value):
            return
        self.history.append(step.value)
        self._curve.setData(range(1, len(self.history) + 1), self.history)
        self._plot.setTitle(f"{step.measure.capitalize()}: {step.value:.3g}", color=theme.MUTED, size="9pt")
        self._plot.setVisible(len(self.history) > 1)

    def _on_result(self, result: Result) -> None:
        self.session.notice_outside_edits()
        self.session.told.emit("\n".join([*result.warnings, result.summary()[0]]), bool(result.warnings))
        self.solved.emit()

    def _on_failure(self, inputs: object, error: Exception) -> None:
        """It says nothing about a calibration that has been changed since."""
        if inputs == self._inputs:
            self._failure, self._failed_inputs = str(error), inputs
            self.session.told.emit("There is no calibration. The Solve step says why.", True)
            self.state.changed.emit()

    @property
    def _inputs(self) -> object:
        return self.state.setup, self.state.outlines

    def _show_total(self) -> None:
        total = self._scores.total
        self._total.setText(f"All contours: IoU {total.iou:.3f} · objective {total.objective:.3f}" if total else "")
