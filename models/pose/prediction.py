"""The jobs that find poses in videos."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...calibration.camera import Camera
from ...calibration.equipment import Equipment, camera_of
from ...core.errors import UserError
from ...core.files import check_writable, work_folder
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Recording
from ...core.project import Project
from ...core.project.adding import video_paths
from ...core.project.video_names import named_freely
from ...core.video.file import VideoFile
from ..devices import device_named
from ..each_video import Video, for_each_video
from ..team import Team
from .estimating import Estimator
from .following import follow
from .model import PoseModel
from .settings import Estimation


def predict_files(
    model: Path,
    videos: Sequence[Path],
    out: Path,
    work: Path | None,
    how: Estimation,
    camera: Camera | None = None,
    progress: Progress = SILENT,
) -> list[Path]:
    """Writes a table for each. By default the camera is the one that the model was made for."""
    finder = _Finder(Estimator(PoseModel.load(model), how), camera, out)

    def find(name: str, path: Path, step: Progress) -> None:
        with work_folder(work) as cache:
            finder.find(name, VideoFile.at(path, cache), None, step)

    return finder.find_each(dict(named_freely(video_paths(videos))), find, progress)


def predict_in_project(
    model: Path,
    folder: Path,
    names: Sequence[str],
    out: Path | None,
    how: Estimation,
    camera: Camera | None = None,
    progress: Progress = SILENT,
) -> list[Path]:
    """The poses are kept for the window. By default the camera is the project's, if it has one."""
    finder = _Finder(Estimator(PoseModel.load(model), how), camera or camera_of(folder), out)
    instrument = Equipment(folder).setup()[0].instrument
    if instrument.mesh or instrument.shape:
        finder.estimator.model.check_instrument(Equipment(folder).linkage(), folder)

    def find(name: str, recording: Recording, step: Progress) -> None:
        finder.find(name, project.recordings.video(recording), project.runs.pose_track(recording.id), step)

    with Project(folder) as project:
        return finder.find_each({one.name: one for one in map(project.recordings.named, names)}, find, progress)


@dataclass(frozen=True, slots=True)
class _Finder:
    estimator: Estimator
    camera: Camera | None
    out: Path | None

    def find_each(
        self, videos: Mapping[str, Video], find: Callable[[str, Video, Progress], None], progress: Progress
    ) -> list[Path]:
        team = Team.joined(device_named(self.estimator.how.device))
        done, failures = for_each_video(team, videos, find, progress)
        if failures:
            raise UserError("\n".join(failures))
        return [table for name in done if (table := self._table(name))]

    def find(self, name: str, video: VideoFile, kept: Path | None, progress: Progress) -> None:
        table = self._table(name)
        for path in filter(None, (table, kept)):
            check_writable(path)
        camera = self.camera or self.estimator.model.camera
        track, clock = follow(self.estimator, video, camera, progress.named(f"Finding poses in {name}"))
        if kept:
            track.save(kept)
        if table:
            track.write_table(table, clock)

    def _table(self, name: str) -> Path | None:
        return self.out and self.out / f"{name}.csv"
