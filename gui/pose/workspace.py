"""Puts the Pose workspace together."""

from ..actions import Command
from ..calibrate.camera_step import CameraStep
from ..calibrate.checklist import Checklist
from ..calibrate.shape_step import ShapeStep
from ..calibrate.state import CalibrationState
from ..widgets import STRETCH, column, holding, label, row, tool_button
from ..workspace import Shared, Workspace
from .check_step import CheckStep
from .contour_fits import ContourFits
from .model_step import ModelStep
from .overlay import PoseOverlay
from .pictures_step import PicturesStep
from .plot_rows import NOT_FOUND, PlotRow
from .predict_step import PredictStep
from .state import PoseState


class PoseWorkspace(Workspace):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.canvas)
        self._shared, actions = shared, shared.actions
        self._calibration = calibration = CalibrationState.of(shared.session)
        self.poses = poses = PoseState(calibration)
        self.fits = ContourFits(shared.session)
        self.overlay = PoseOverlay(poses, self.fits, shared.canvas, actions)
        actions.add("Pose", Command("pose_fit", "Fit the model to this frame's contour", self.fits.fit, ("F5",)))
        actions["pose_fit"].setIconText("Fit to contour  F5")
        self.pictures = pictures = PicturesStep(poses, shared)
        models = ModelStep(poses, shared, pictures)
        predicting = PredictStep(poses, shared, models)
        inputs = CameraStep(calibration, shared), ShapeStep(calibration, shared)
        steps = [*inputs, pictures, models, predicting, CheckStep(poses, shared, pictures, models, predicting)]
        self.checklist = Checklist(calibration, steps, poses.changed, lambda: poses.track is not None)
        views = (tool_button(actions[name]) for name in ("predicted", "tracked"))
        heading = row(label("Show", "heading"), STRETCH, *views, tool_button(actions["pose_fit"]), margin=6)
        self.panel = holding(column(heading, self.checklist, spacing=0))
        self._rows = (
            PlotRow(poses, "millimetres", " mm", ("Tip's distance", "Translation\nerror")),
            PlotRow(poses, "degrees", "°", ("Shaft's angle", "Centre-line\nerror")),
        )
        poses.changed.connect(self._show_legend)
        shared.session.project_changed.connect(poses.read_data_sets)

    def set_active(self, is_active: bool) -> None:
        super().set_active(is_active)
        self.poses.is_on = is_active
        if is_active:
            self._shared.timeline.set_rows([*self._rows, self._shared.outlined_row])
            self._calibration.needs_linkage = True
            self._calibration.load_files(again=True)
            self.poses.read_data_sets()

    def close(self) -> None:
        self._calibration.close()
        self.fits.helper.close()
        self.pictures.dialog.helper.close()

    def _show_legend(self) -> None:
        series = self.poses.series
        self._shared.timeline.legend.show_shades([NOT_FOUND] if series and series.are_errors else [])
