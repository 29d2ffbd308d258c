"""Rendering the training pictures."""

import hashlib
import shutil
from pathlib import Path

from ...calibration.equipment import Equipment
from ...calibration.rendering.settings import Recipe, RenderSettings
from ...core.errors import UserError
from ...core.files import fingerprint
from ...core.words import counted
from ..actions import Command
from ..calibrate.checklist import Standing
from ..widgets import button, label, row
from ..workspace import Shared
from .pictures_dialog import PicturesDialog
from .state import PoseState
from .step import Newest, PoseStep


class PicturesStep(PoseStep):
    title = "Pictures"

    def __init__(self, poses: PoseState, shared: Shared) -> None:
        super().__init__(poses, shared)
        shared.actions.add("Pose", Command("pose_synth", "Preview and render pictures…", self.ask))
        self.dialog, self.chooser = PicturesDialog(self, poses, self.render_pictures), Newest()
        self._delete = button("Delete", self._delete_chosen)
        about = "The model learns from pictures of the CAD model on backgrounds from this project's videos."
        chosen = row(self.chooser, self._delete)
        chosen.setStretch(0, 1)
        self.lay_out(label(about, "hint", wrap=True), button("Preview and render…", self.ask, "primary"), chosen)
        self.session.project_changed.connect(self.dialog.leave_project)

    @property
    def chosen(self) -> Path:
        if not self.chooser.currentData():
            raise UserError("This needs synthetic pictures, and there are none yet. Render some in the Pictures step.")
        return Path(self.chooser.currentData())

    def ask(self) -> None:
        if not self.state.rig.model or not self.state.rig.camera:
            raise UserError("Choose the camera and the instrument first.")
        self.poses.check_idle()
        self.dialog.preview()
        self.dialog.open()

    def render_pictures(self, settings: RenderSettings, count: int) -> None:
        """The folder is named after all that goes into it, so the same choices go on with a stopped run."""
        project, setup = self.session.project, self.state.setup
        files = [fingerprint(project.folder / path) for path in (setup.camera, setup.instrument.mesh) if path]
        videos = [one.id for one in project.recordings.all() if one.id not in project.recordings.missing()]
        parts = settings, files, setup.camera_number, setup.instrument.shape, setup.instrument.units, videos
        out = self.poses.work / f"data-{hashlib.sha256(repr(parts).encode()).hexdigest()[:12]}"
        self.poses.start(
            "Rendering",
            "calibration.rendering.synthesis:synthesise",
            lambda made: self.session.told.emit(f"Rendered {counted(made, 'picture')}. Next, train a model.", False),
            recipe=Recipe(Equipment(project.folder), settings),
            out=out,
            pictures=count,
        )

    def refresh(self) -> Standing:
        titles = {}
        for data, count in self.poses.data_sets:
            settings = data.description["settings"]
            titles[str(data.folder)] = f"{counted(count, 'picture')}, {settings['side']} px, {settings['method']}"
        self.chooser.offer(titles)
        self._delete.setVisible(bool(titles))
        most = max((count for _, count in self.poses.data_sets), default=0)
        return self.standing(most, f"{most:,}" if most else "")

    def _delete_chosen(self) -> None:
        self.poses.check_idle()
        shutil.rmtree(self.chosen)
        self.session.hinted.emit("Deleted. The same settings render the same pictures again.")
        self.poses.read_data_sets()
