"""Finding the poses in videos, and writing them out."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout

from ...core.errors import UserError
from ...core.outputs import check_output
from ...core.words import counted
from ...models.pose.settings import Estimation
from ..actions import Command
from ..calibrate.checklist import Standing
from ..field_keys import FieldKeys
from ..form_dialog import number_field
from ..widgets import button, check_box, row
from ..workspace import Shared
from .model_step import ModelStep
from .state import PoseState
from .step import PoseStep


class PredictStep(PoseStep):
    title = "Predict"

    def __init__(self, poses: PoseState, shared: Shared, models: ModelStep) -> None:
        super().__init__(poses, shared)
        self._models, usual = models, Estimation()
        shared.actions.add(
            "Pose",
            Command("pose_predict", "Find the poses in this video", self._predict_this, ("Ctrl+P",)),
            Command("pose_predict_all", "Find the poses in all videos", self._predict_all),
            Command("pose_table", "Export this video's poses as a table…", self._export),
        )
        self.rate = number_field(usual.rate, 0.1, 240, " frames a second", 5, 1)
        self._smoothing = number_field(usual.smoothing, 0, 2, " s", 0.05)
        self._refines = check_box("Refine against the network's mask")
        form = QFormLayout()
        for name, field in (("Look at", self.rate), ("Smooth over", self._smoothing)):
            FieldKeys(field, shared.canvas)
            form.addRow(name, field)
        self._export_button = button("Export as a table…", self._export)
        starting = row(button("This video", self._predict_this, "primary"), button("All videos", self._predict_all))
        self.lay_out(form, self._refines, starting, self._export_button)

    @property
    def estimation(self) -> Estimation:
        return Estimation(self.rate.value(), self._refines.isChecked(), self._smoothing.value())

    def refresh(self) -> Standing:
        track = self.poses.track
        self._export_button.setEnabled(track is not None)
        chosen = self._models.chosen_card
        if track and chosen and track.model != chosen.id:
            return self.standing(False, "by another model")
        return self.standing(track and len(track.frames), counted(len(track.frames), "pose") if track else "")

    def _predict_this(self) -> None:
        self._predict([self.session.video.name])

    def _predict_all(self) -> None:
        self._predict([one.name for one in self.session.project.recordings.all()])

    def _predict(self, names: list[str]) -> None:
        self.poses.start(
            "Finding poses",
            "models.pose.prediction:predict_in_project",
            lambda _: self._tell_of(names),
            model=self._models.chosen,
            folder=self.session.project.folder,
            names=names,
            out=None,
            how=self.estimation,
        )

    def _tell_of(self, names: list[str]) -> None:
        self.poses.read()
        track, session = self.poses.track, self.session
        if track and not len(track.frames) and session.video.name in names:
            advice = "Train for longer, with the instrument as large as it is in your videos, or fine-tune."
            session.told.emit(f"The model found no instrument in {session.video.name}. {advice}", True)
        else:
            session.told.emit(f"Found the poses in {counted(len(names), 'video')}.", False)

    def _export(self) -> None:
        session, track = self.session, self.poses.track
        if track is None:
            raise UserError("This video has no poses yet. Find them first (Ctrl+P).")
        offered = session.project.folder.with_name(f"{session.video.name}-poses.csv")
        if name := QFileDialog.getSaveFileName(self, "Export the poses", str(offered), "Tables (*.csv)")[0]:
            path = Path(name if Path(name).suffix else f"{name}.csv")
            check_output(path)
            track.write_table(path, session.player.clock)
            session.told.emit(f"Wrote {path}.", False)
