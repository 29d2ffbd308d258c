"""What the Pose workspace shows: data sets, models, and this video's poses beside the tracker's."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...calibration.poses.comparing import Series, against_tracker, on_its_own
from ...calibration.poses.data_set import DataSet, is_data_set
from ...calibration.poses.track import PoseTrack
from ...calibration.poses.tracker_truth import TrackerTruth
from ...core.cache import RENDERED
from ...core.errors import UserError
from ...core.jobs.job import Job
from ...core.model_card import ModelCard
from ...core.out_of_body import out_of_body_frames
from ...models.pose.settings import TASK
from ..calibrate.state import CalibrationState
from ..jobs import RunningJob


class PoseState(QObject):
    changed = Signal()

    def __init__(self, calibration: CalibrationState) -> None:
        super().__init__(calibration)
        self.calibration, self.session = calibration, calibration.session
        self.data_sets: list[tuple[DataSet, int]] = []
        """With how many pictures each has. This and the models have the newest first."""
        self.models: dict[Path, ModelCard] = {}
        self.track: PoseTrack | None = None
        self.series: Series | None = None
        self.is_on = False
        self._track_key: object = None
        self._job: RunningJob | None = None
        calibration.changed.connect(self.read)

    @property
    def work(self) -> Path:
        """In the cache, since all that is there can be made again."""
        return self.session.project.cache.root / RENDERED

    @property
    def is_calibrated(self) -> bool:
        calibration = self.calibration
        return calibration.result is not None and calibration.take_rig.tracking is not None

    def start(self, title: str, function: str, then: Callable[[Any], object], **arguments: Any) -> None:
        """One at a time, since each takes every core."""
        self.check_idle()
        self._job = self.session.jobs.start(title, Job(f"endolab.{function}", arguments), then)
        self._job.ended.connect(self.read_data_sets)

    def check_idle(self) -> None:
        if self._job and self._job in self.session.jobs.running:
            raise UserError(f"{self._job.title} is not finished. Wait, or cancel it at the bottom of the window.")

    def read_data_sets(self) -> None:
        """Apart from the rest, since counting pictures takes a while."""
        folders = filter(is_data_set, self.work.glob("data-*")) if self.session.has_project else ()
        self.data_sets = []
        for folder in sorted(folders, key=lambda folder: -(folder / "dataset.json").stat().st_mtime):
            with suppress(UserError):  # a damaged one is made again
                data = DataSet(folder)
                self.data_sets.append((data, len(data.numbers())))
        self.read()

    def read(self) -> None:
        if not self.is_on:
            return
        self.models = {}
        for path in self.session.project.runs.pose_models() if self.session.has_project else ():
            with suppress(UserError):
                self.models[path] = ModelCard.of_model(path, TASK)
        try:
            self._read_track()
        finally:
            self.changed.emit()

    def _read_track(self) -> None:
        session, calibration = self.session, self.calibration
        path = session.project.runs.pose_track(session.recording.id) if session.recording else None
        key = (path, path.stat().st_mtime_ns) if path and path.is_file() else None
        self.series = None
        if key != self._track_key:
            self.track, self._track_key = None, key
            self.track = PoseTrack.read(key[0]) if key else None
        if self.track is None:
            return
        clock, take, tracking, rig = (
            session.player.clock,
            calibration.take,
            calibration.take_rig.tracking,
            calibration.take_rig,
        )
        if self.is_calibrated and take and tracking and calibration.mounts and rig.aperture and calibration.rig.linkage:
            is_withheld = out_of_body_frames(session.project, session.video)
            truth = TrackerTruth(
                clock,
                rig.aperture,
                self.track.camera,
                calibration.rig.linkage,
                tracking,
                calibration.mounts,
                calibration.offset(take),
                is_withheld,
            )
            self.series = (
                against_tracker(self.track, truth) if self.track.linkage.is_like(calibration.rig.linkage) else None
            )
        self.series = self.series or on_its_own(self.track)
