"""Fetches shaded pictures of the model from a helper process, a frame ahead while the video plays."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.errors import message_for
from ...core.jobs.job import Job
from ..helper import Helper
from .state import CalibrationState

_MOST_KEPT = 8


class Shading(QObject):
    arrived = Signal()
    failed = Signal()

    def __init__(self, state: CalibrationState) -> None:
        super().__init__(state)
        self._state, self._helper = state, Helper(self)
        self._layers: dict[int, np.ndarray] = {}
        self._version, self._asked = 0, -1
        self._helper.answered.connect(self._on_answer)
        self._helper.failed.connect(self._on_failure)
        state.values_changed.connect(self._forget)

    def layer(self, frame: int) -> np.ndarray | None:
        """Only ever that frame's own, since a late one would look like an error in the calibration."""
        state = self._state
        wanted = frame + state.session.player.direction
        pose = None if wanted in self._layers or wanted == self._asked else state.pose(state.take, max(wanted, 0))
        if pose is not None:
            self._asked = wanted
            arguments = {
                "folder": state.session.project.folder,
                "instrument": state.setup.instrument,
                "camera": state.rig.camera,
                "camera_from_tip": pose,
            }
            self._helper.ask(Job("endolab.calibration.shading:shade", arguments), (self._version, wanted))
        return self._layers.get(frame)

    def close(self) -> None:
        self._helper.close()

    def _forget(self) -> None:
        self._layers, self._version, self._asked = {}, self._version + 1, -1

    def _on_answer(self, ticket: tuple[int, int], layer: np.ndarray) -> None:
        if ticket[0] == self._version:
            self._layers = dict(list(self._layers.items())[-_MOST_KEPT:]) | {ticket[1]: layer}
            if ticket[1] == self._state.session.player.frame:
                self.arrived.emit()

    def _on_failure(self, ticket: object, error: Exception) -> None:
        self._forget()
        self.failed.emit()
        self._state.session.told.emit(f"{message_for(error)} The silhouette and the solvers work without it.", True)
