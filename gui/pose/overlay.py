"""The predicted model on the video, beside the tracker's and one fitted to a contour."""

import json

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from ...calibration.instruments.linkage import Linkage, Pose
from ...calibration.poses.describing import described
from ...calibration.silhouette import Silhouette
from ...calibration.transforms import lengths
from ...core.errors import UserError
from ..actions import Actions, Command
from ..calibrate.model_painting import paint_silhouette
from ..calibrate.overlay import CALIBRATED
from ..canvas import Canvas
from ..chips import Chip
from .contour_fits import ContourFits
from .plot_rows import colour_of
from .state import PoseState

_FITTED, _RIVAL = "#ffffff", "#f0e442"


class PoseOverlay:
    def __init__(self, state: PoseState, fits: ContourFits, canvas: Canvas, actions: Actions) -> None:
        self._state, self._fits, self._canvas, self._actions = state, fits, canvas, actions
        toggles = (
            Command("predicted", "Show the predicted model", canvas.update, ("Ctrl+M",), is_toggle=True),
            Command("tracked", "Show the tracker's model", canvas.update, ("Ctrl+Shift+M",), is_toggle=True),
        )
        actions.add("Pose", *toggles)
        actions.add("Pose", Command("pose_copy", "Copy this frame's poses", self._copy, ("Ctrl+Shift+C",)), apart=False)
        for toggle, text in zip(toggles, ("Predicted", "Tracker"), strict=True):
            actions[toggle.name].setIconText(text)
            actions[toggle.name].setChecked(True)
        for signal in (state.changed, fits.changed):
            signal.connect(lambda: canvas.update())
        canvas.overlays.append(self._paint)
        canvas.chip_sources.append(self._chips)

    @property
    def _frame(self) -> int:
        """That of the picture on screen, even if it is a preview."""
        picture = self._state.session.player.picture
        return picture.number if picture else 0

    def _predicted(self) -> list[tuple[int, Pose]] | None:
        """Rows of the track, with their poses. None where the model did not look."""
        track = self._state.track
        return (
            track.near(self._frame, self._state.session.player.clock) if track and self._is_shown("predicted") else None
        )

    def _tracked(self) -> Silhouette | None:
        calibration = self._state.calibration
        is_shown = self._is_shown("tracked") and self._state.is_calibrated
        pose, rig = calibration.pose(calibration.take, self._frame) if is_shown else None, calibration.rig
        return Silhouette(rig.model.mesh, rig.camera, pose) if pose is not None and rig.model and rig.camera else None

    def _is_shown(self, name: str) -> bool:
        return self._state.is_on and self._actions[name].isChecked()

    def _paint(self, painter: QPainter) -> None:
        def paint(silhouette: Silhouette, colour: str, width: float = 1.6) -> None:
            paint_silhouette(
                painter, self._canvas.view, silhouette, self._state.calibration.take_rig.aperture, colour, width
            )

        if tracked := self._tracked():
            paint(tracked, CALIBRATED)
        if track := self._state.track:
            for row, pose in self._predicted() or ():
                paint(track.linkage.silhouette(track.camera, pose), colour_of(track.instruments[row]))
        if fitted := self._state.is_on and self._fits.at(self._frame):
            linkage, camera, fits = fitted
            for fit in fits:
                for rival in fit.rivals:
                    paint(linkage.silhouette(camera, rival), _RIVAL, 4)  # wider, since it is much the same outline
                paint(linkage.silhouette(camera, fit.pose), _FITTED)

    def _chips(self) -> list[Chip]:
        state, chips = self._state, []
        if (predicted := self._predicted()) is not None and (track := state.track):
            for row, pose in predicted:
                name = f"Instrument {track.instruments[row]}" if len(predicted) > 1 else "Predicted"
                remark = track.ambiguities[row] if np.isfinite(track.ious[row]) else ""
                text = _in_words(name, track.linkage, pose, remark) + " · not refined" * bool(np.isnan(track.ious[row]))
                chips.append(Chip(text, colour_of(track.instruments[row])))
            chips = chips or [Chip("No instrument found in this frame")]
        if self._is_shown("tracked") and state.is_calibrated:
            is_tracked = state.calibration.markers(state.calibration.take, self._frame) is not None
            chips.append(
                Chip(f"Tracker{self._errors()}", CALIBRATED) if is_tracked else Chip("Not tracked in this frame")
            )
        if fitted := state.is_on and self._fits.at(self._frame):
            for fit in fitted[2]:
                name = f"Fitted · IoU {fit.iou:.3f}"
                chips.append(Chip(_in_words(name, fitted[0], fit.pose, "; ".join(fit.ambiguities)), _FITTED))
            chips += [Chip("Fits as well", _RIVAL)] * any(fit.rivals for fit in fitted[2])
        return chips

    def _copy(self) -> None:
        """As `pose fit` writes them."""
        track, poses = self._state.track, {}
        if fitted := self._fits.at(self._frame):
            poses["fitted"] = [described(fitted[0], fit.pose) | {"ambiguities": fit.ambiguities} for fit in fitted[2]]
        if track and (predicted := self._predicted()):
            poses["predicted"] = [described(track.linkage, pose) for _, pose in predicted]
        if not poses:
            raise UserError("This frame has no pose. Fit one to its contour (F5), or find those of the video (Ctrl+P).")
        QApplication.clipboard().setText(json.dumps(poses, indent=1))
        self._state.session.hinted.emit("Copied the poses, as JSON.")

    def _errors(self) -> str:
        series, track = self._state.series, self._state.track
        if not series or not series.are_errors or not track:
            return ""
        nearest = track.nearest_looked_at(self._frame, self._state.session.player.clock)
        rows = np.flatnonzero((series.frames == nearest) & np.isfinite(series.millimetres))
        return "".join(f" · {series.millimetres[row]:.1f} mm and {series.degrees[row]:.1f}° apart" for row in rows)


def _in_words(name: str, linkage: Linkage, pose: Pose, ambiguities: str) -> str:
    gripper = linkage.gripper_at(pose.angles)
    jaws = "" if gripper is None else f" · jaws {np.degrees(gripper):.0f}°"
    return f"{name} · {lengths(pose.tip):.0f} mm away{jaws}" + f" · unsure: {ambiguities}" * bool(ambiguities)
