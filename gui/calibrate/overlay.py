"""The model on the video: calibrated, nominal and shaded."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainter

from ...calibration.silhouette import Silhouette
from ..actions import Actions, Command
from ..canvas import Canvas, as_image
from ..chips import Chip
from .model_painting import paint_silhouette
from .scores import Scores
from .shading import Shading
from .state import CalibrationState

CALIBRATED, NOMINAL = "#3cffaa", "#f0e442"


class ModelOverlay:
    def __init__(self, state: CalibrationState, scores: Scores, canvas: Canvas, actions: Actions) -> None:
        self._state, self._scores, self._canvas, self._actions = state, scores, canvas, actions
        self.is_on = False
        self.shading = Shading(state)
        toggles = (
            Command("model", "Show the model's silhouette", canvas.update, ("Ctrl+M",), is_toggle=True),
            Command("nominal", "Show the nominal model too", canvas.update, ("Ctrl+Shift+M",), is_toggle=True),
            Command("shaded", "Shade the model", self._on_shaded, ("Ctrl+D",), is_toggle=True),
        )
        actions.add("Calibration", *toggles)
        for toggle, text in zip(toggles, ("Model", "Nominal", "Shaded"), strict=True):
            actions[toggle.name].setIconText(text)
        actions["model"].setChecked(True)
        self.shading.failed.connect(lambda: actions["shaded"].setChecked(False))
        for signal in (state.values_changed, self.shading.arrived):
            signal.connect(lambda: canvas.update())
        canvas.overlays.append(self._paint)
        canvas.chip_sources += [self._model_chip, self._nominal_chip]

    @property
    def _frame(self) -> int:
        """That of the picture on screen, even if it is a preview."""
        picture = self._state.session.player.picture
        return picture.number if picture else 0

    def _on_shaded(self) -> None:
        if self._actions["shaded"].isChecked():
            self._state.session.hinted.emit("Shading takes a few seconds to start the first time.")
        self._canvas.update()

    def _paint(self, painter: QPainter) -> None:
        state, rig = self._state, self._state.rig
        markers = state.markers(state.take, self._frame) if self.is_on and rig.camera and rig.model else None
        if markers is None or state.mounts is None or state.nominal is None:
            return
        if self._actions["shaded"].isChecked() and (layer := self.shading.layer(self._frame)) is not None:
            painter.save()
            if aperture := state.take_rig.aperture:
                painter.setClipPath(self._canvas.view.map(pg.arrayToQPath(*aperture.corners.T.astype(float))))
            painter.drawImage(
                self._canvas.box(0, 0, state.session.video.width, state.session.video.height),
                as_image(layer, has_alpha=True),
            )
            painter.restore()
        for name, mounts, colour in (("nominal", state.nominal, NOMINAL), ("model", state.mounts, CALIBRATED)):
            if self._actions[name].isChecked() and rig.model and rig.camera:
                silhouette = Silhouette(rig.model.mesh, rig.camera, mounts.camera_from_tip(markers))
                paint_silhouette(painter, self._canvas.view, silhouette, state.take_rig.aperture, colour)

    def _model_chip(self) -> Chip | None:
        state = self._state
        if not self.is_on or state.take_rig.tracking is None:
            return None
        if state.markers(state.take, self._frame) is None:
            return Chip("Not tracked in this frame")
        pose, camera = state.pose(state.take, self._frame), state.rig.camera
        if pose is None or camera is None or state.rig.model is None:
            return None
        if overlap := self._scores.of(state.take, self._frame):
            return Chip(f"Model · IoU {overlap.iou:.3f} · objective {overlap.objective:.3f}", CALIBRATED)
        is_in_view = camera.faces(pose[:3, 3])
        return Chip(
            "Model"
            if is_in_view
            else f"The model's tip is out of view, {np.linalg.norm(pose[:3, 3]):.0f} mm from the lens",
            CALIBRATED,
        )

    def _nominal_chip(self) -> Chip | None:
        return (
            Chip("Nominal", NOMINAL)
            if self._model_chip() and self._state.nominal and self._actions["nominal"].isChecked()
            else None
        )
