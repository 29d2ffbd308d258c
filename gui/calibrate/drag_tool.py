"""Drags the model in the picture, which shifts the instrument's mount."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from ...calibration.mounts import PARAMETERS, sensitivity
from ...calibration.problem import Estimate
from ...calibration.transforms import lengths
from ...core.labels import Point
from ..tool import Tool
from .state import CalibrationState


class DragTool(Tool):
    def __init__(self, state: CalibrationState) -> None:
        self._state = state
        self._grab: tuple[Point, bool, Estimate, np.ndarray, np.ndarray] | None = None

    @property
    def hint(self) -> str:
        return "Drag the model · with Shift, up is further and down is nearer · Esc when done"

    def press(self, point: Point, event: QMouseEvent) -> bool:
        state = self._state
        state.session.player.pause()
        markers, pose = (find(state.take, state.session.player.frame) for find in (state.markers, state.pose))
        if markers is None or pose is None or state.nominal is None or event.button() != Qt.MouseButton.LeftButton:
            return False
        slopes = (
            pose[:3, :3]
            @ sensitivity(state.nominal, state.estimate.corrections, markers)[:3, :3]
            * ~np.isin(PARAMETERS[:3], state.setup.locked)
        )
        self._grab = (
            point,
            bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            state.estimate,
            pose[:3, 3],
            slopes,
        )
        return True

    def move(self, point: Point, is_dragging: bool) -> None:
        camera = self._state.rig.camera
        if not (is_dragging and self._grab and camera):
            return
        start, is_in_depth, estimate, tip, slopes = self._grab
        by = np.subtract(point, start)
        goal = (
            tip * np.exp(-by[1] / camera.frame[1])
            if is_in_depth
            else tip + np.diff(camera.rays(camera.project(tip) + np.outer([0, 1], by)), axis=0)[0] * lengths(tip)
        )
        shift = np.linalg.lstsq(slopes, goal - tip)[0]
        self._state.try_out(replace(estimate, corrections=estimate.corrections + np.append(shift, np.zeros(9))))

    def release(self, point: Point) -> None:
        grab, self._grab, corrections = self._grab, None, self._state.estimate.corrections
        if grab and grab[0] != point:
            self._state.change("Drag the model", lambda setup: setup.with_corrections(corrections))

    def cancel(self) -> bool:
        grab, self._grab = self._grab, None
        self._state.try_out(None)
        return grab is not None
