"""How well the model covers each contour, kept up as values change. One frame is scored at a time, between events."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ...calibration.objective import Overlap, Target
from ...calibration.setup import Take
from ...calibration.silhouette import Silhouette
from ...calibration.views import View
from .state import CalibrationState


class Scores(QObject):
    totalled = Signal()

    def __init__(self, state: CalibrationState) -> None:
        super().__init__(state)
        self._state = state
        self.total: Overlap | None = None
        """The mean over the frames that count."""
        self._targets: dict[tuple[str, int], Target] = {}
        self._overlaps: dict[tuple[str, int], Overlap | None] = {}
        self._waiting: list[tuple[Take, int]] = []
        self._counted: list[Overlap] = []
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._score_next)
        state.changed.connect(self._targets.clear)
        state.values_changed.connect(self._start_again)

    def of(self, take: Take | None, frame: int) -> Overlap | None:
        if take is None or frame not in self._state.outlines.get(take.video, {}):
            return None
        if (take.video, frame) not in self._overlaps:
            self._overlaps[take.video, frame] = self._measure(take, frame)
        return self._overlaps[take.video, frame]

    def _measure(self, take: Take, frame: int) -> Overlap | None:
        state, rig = self._state, self._state.rig
        pose, aperture = state.pose(take, frame), take.video in rig.takes and rig.takes[take.video].aperture
        if pose is None or not (aperture and rig.model and rig.camera and rig.camera.frame == aperture.size):
            return None
        if (take.video, frame) not in self._targets:
            self._targets[take.video, frame] = Target(View(0, frame, 0.0, state.outlines[take.video][frame], aperture))
        return self._targets[take.video, frame].overlap(Silhouette(rig.model.mesh, rig.camera, pose).mask())

    def _start_again(self) -> None:
        state = self._state
        self._overlaps, self._counted = {}, []
        self._waiting = [
            (take, frame)
            for take in state.setup.recording
            if not take.held_out
            for frame in state.outlines.get(take.video, ())
        ]
        self._timer.start()

    def _score_next(self) -> None:
        if self._waiting:
            self._counted += filter(None, [self.of(*self._waiting.pop())])
            return
        self._timer.stop()
        self.total = (
            Overlap(*np.mean([(one.iou, one.edge) for one in self._counted], axis=0)) if self._counted else None
        )
        self.totalled.emit()
