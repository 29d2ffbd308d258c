"""Puts the Calibrate workspace together."""

from ..actions import Command
from ..widgets import STRETCH, column, holding, label, row, tool_button
from ..workspace import Shared, Workspace
from .camera_step import CameraStep
from .check_step import CheckStep
from .checklist import Checklist
from .contour_step import ContourStep
from .export_step import ExportStep
from .instrument_step import InstrumentStep
from .overlay import ModelOverlay
from .rig_view import RigView
from .scores import Scores
from .solve_step import SolveStep
from .state import CalibrationState
from .tracker_step import TrackerStep
from .tracking_row import LOST, SUGGESTED, TRACKED, WRONG, TrackingRow
from .video_step import VideoStep


class CalibrateWorkspace(Workspace):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.canvas)
        self._shared, actions = shared, shared.actions
        self.state = state = CalibrationState.of(shared.session)
        self.scores = Scores(state)
        self.overlay = ModelOverlay(state, self.scores, shared.canvas, actions)
        self.rig_view = RigView(state, shared.canvas)
        actions.add(
            "Calibration", Command("rig", "Show the markers, lens and tip in 3D", self.rig_view.bring_up), apart=False
        )
        actions["rig"].setIconText("3D")
        inputs = [step(state, shared) for step in (VideoStep, CameraStep, TrackerStep, InstrumentStep)]
        self.contours = contours = ContourStep(state, shared)
        solving = SolveStep(state, shared, self.scores)
        self.checklist = Checklist(
            state,
            [*inputs, contours, solving, CheckStep(state, shared), ExportStep(state, shared)],
            state.changed,
            lambda: state.result_is_current,
        )
        contours.sheet.taken.connect(lambda: self.checklist.show_step("Solve"))
        solving.started.connect(lambda: self.checklist.show_step("Solve"))
        solving.solved.connect(lambda: self.checklist.show_step("Check"))
        views = (tool_button(actions[name]) for name in ("model", "nominal", "shaded", "rig"))
        self.panel = holding(
            column(row(label("Show", "heading"), STRETCH, *views, margin=6), self.checklist, spacing=0)
        )
        self._tracking_row = TrackingRow(state, contours)
        state.read()

    def set_active(self, is_active: bool) -> None:
        super().set_active(is_active)
        self.overlay.is_on = is_active
        shared, state = self._shared, self.state
        if not is_active:
            self.rig_view.hide()
            self.contours.sheet.hide()
            return
        shared.timeline.set_rows([self._tracking_row, shared.outlined_row])
        shared.timeline.legend.show_shades([TRACKED, LOST, SUGGESTED, WRONG])
        state.load_files(again=True)
        if shared.session.recording and state.setup.recording and state.take is None:
            shared.session.show(state.stored.recording(state.setup.recording[0]))

    def delete(self) -> None:
        state, session = self.state, self._shared.session
        if instrument := state.take and state.stored.instrument(state.take):
            session.project.contours.change(str(instrument), session.player.frame, "Delete contour", lambda _: ())

    def close(self) -> None:
        self.state.close()
        self.overlay.shading.close()
        self.contours.sheet.helper.close()
