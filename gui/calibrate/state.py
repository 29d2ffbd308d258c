"""The calibration on screen: what is stored, what its files hold, and values that are only being tried."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...calibration.mounts import Mounts
from ...calibration.problem import Estimate
from ...calibration.result import Result
from ...calibration.rig import Rig, TakeRig
from ...calibration.setup import Setup, Take
from ...calibration.stored import StoredCalibration
from ...calibration.transforms import Transform
from ...core.clock import Clock
from ...core.contour_edits import Outlines
from ...core.files import relative_path
from ...core.jobs.job import Job
from ..helper import Helper
from ..session import Session


class CalibrationState(QObject):
    changed = Signal()
    values_changed = Signal()
    """The corrections or offsets, stored or tried. It also comes with every `changed`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.setup, self.rig = Setup(), Rig()
        self.result: Result | None = None
        self.result_is_current = self.is_loading = self.needs_linkage = False
        self.outlines: dict[str, Outlines] = {}
        self.clocks: dict[str, Clock] = {}
        self.estimate = Estimate(np.zeros(12), np.zeros(0))
        self.nominal: Mounts | None = None
        self.last_answers: dict[str, object] = {}
        self._rig_key: object = None
        self._loader = Helper(self)
        self._loader.answered.connect(self._on_rig)
        self._loader.failed.connect(self._on_failure)
        session.project_changed.connect(self.read)
        session.recording_changed.connect(self._announce)
        session.edited.connect(self._on_edit)

    @classmethod
    def of(cls, session: Session) -> "CalibrationState":
        """The one that the workspaces share."""
        state = session.findChild(cls)
        if state is None:
            state = cls(session)
            state.read()
        return state

    @property
    def stored(self) -> StoredCalibration:
        return StoredCalibration(self.session.project)

    @property
    def take(self) -> Take | None:
        """That of the video on screen."""
        recording = self.session.recording
        return next((take for take in self.setup.recording if recording and take.video == recording.id), None)

    @property
    def take_rig(self) -> TakeRig:
        return self.rig.takes.get(self.take.video if self.take else "", TakeRig())

    @property
    def mounts(self) -> Mounts | None:
        return self.nominal and self.nominal.corrected(self.estimate.corrections)

    def offset(self, take: Take) -> float:
        return float(self.estimate.offsets[self.setup.recording.index(take)])

    def markers(self, take: Take | None, frame: int) -> Transform | None:
        """endoscope_from_instrument, if both were tracked then."""
        tracking = self.rig.takes.get(take.video if take else "", TakeRig()).tracking
        if take is None or tracking is None:
            return None
        time = np.array(
            [self.clocks[take.video].time_of(min(frame, self.clocks[take.video].frames)) + self.offset(take)]
        )
        return tracking.endoscope_from_instrument(time)[0] if tracking.covers(time)[0] else None

    def pose(self, take: Take | None, frame: int) -> Transform | None:
        markers, mounts = self.markers(take, frame), self.mounts
        return None if markers is None or mounts is None else mounts.camera_from_tip(markers)

    def path_of(self, file: Path | str) -> str:
        return relative_path(Path(file), self.session.project.folder)

    def change(self, description: str, change: Callable[[Setup], Setup]) -> None:
        try:
            self.stored.change(description, change)
        finally:
            self.try_out(None)

    def set(self, description: str, **values: Any) -> None:
        """The first thing set also takes in the video on screen, so that it is checked against it at once."""
        first = [_new_take(self.session.recording.id)] if self.session.recording else []
        self.change(description, lambda setup: setup.but(**values, recording=setup.recording or first))

    def set_instrument(self, description: str, **values: Any) -> None:
        self.set(description, instrument=self.stored.setup.instrument.but(**values))

    def set_endoscope(self, description: str, **values: Any) -> None:
        self.set(description, endoscope=self.stored.setup.endoscope.but(**values))

    def change_take(self, description: str, change: Callable[[Take], Take | None], video: str | None = None) -> None:
        """Of the video on screen, which joins the calibration if it is not yet part of it."""
        video = video or self.session.video.id

        def edit(setup: Setup) -> Setup:
            takes = {take.video: take for take in setup.recording}
            changed = takes | {video: change(takes.get(video) or _new_take(video))}
            return setup.but(recording=list(filter(None, changed.values())))

        self.change(description, edit)

    def try_out(self, estimate: Estimate | None) -> None:
        """Show those values without storing them, or with none the stored ones again."""
        stored = Estimate(self.setup.correction_vector, np.array([take.offset for take in self.setup.recording]))
        self.estimate = estimate if estimate and len(estimate.offsets) == len(stored.offsets) else stored
        self.values_changed.emit()

    def read(self) -> None:
        self.setup, self.result, self.result_is_current, self.outlines = Setup(), None, False, {}
        try:
            if self.session.has_project:
                stored = self.stored
                self.setup = stored.setup
                self.outlines = {take.video: stored.outlines(take) for take in self.setup.recording}
                self.clocks = {
                    take.video: self.clocks.get(take.video) or stored.project.recordings.clock(stored.recording(take))
                    for take in self.setup.recording
                }
                self.result, self.result_is_current = stored.result, stored.result_is_current
        finally:
            self.nominal = self.setup.nominal
            self.load_files()
            self._announce()

    def load_files(self, again: bool = False) -> None:
        """Only when something that they depend on has changed, since nudging must stay instant."""
        setup, folder = self.setup, self.session.project.folder if self.session.has_project else None
        parts = (
            setup.instrument.but(marker_from_tip=None),
            setup.endoscope.tool,
            setup.camera,
            setup.camera_number,
            setup.conventions,
            self.needs_linkage,
        )
        key = folder, parts, [(take.video, take.tracker) for take in setup.recording]
        if key != self._rig_key or again:
            self.is_loading = folder is not None and setup != Setup()
            self.rig = (
                self.rig
                if self.is_loading and isinstance(self._rig_key, tuple) and self._rig_key[0] == folder
                else Rig()
            )
            self._rig_key = key
            if self.is_loading:
                arguments = {"folder": folder, "setup": setup, "with_linkage": self.needs_linkage}
                self._loader.ask(Job("endolab.calibration.rig_loading:load_rig", arguments), key)

    def close(self) -> None:
        self._loader.close()

    def _on_edit(self, tables: frozenset[str]) -> None:
        if tables & {"calibrations", "contours", "instruments", "recordings"}:
            self.read()

    def _on_rig(self, key: object, rig: Rig) -> None:
        if key == self._rig_key:
            self.rig, self.is_loading = rig, False
            self._announce()

    def _on_failure(self, key: object, error: Exception) -> None:
        if key == self._rig_key:
            self._on_rig(key, Rig())
            self.session.report(error)

    def _announce(self) -> None:
        self.try_out(None)
        self.changed.emit()


def _new_take(video: str) -> Take:
    return Take(video=video, time_offset="auto")
