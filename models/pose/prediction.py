"""The jobs that find poses in videos."""

from collections.abc import Sequence
from pathlib import Path

from ...calibration.camera import Camera
from ...calibration.equipment import camera_of
from ...calibration.framing import Framing
from ...calibration.gathering import look_at
from ...calibration.poses.track import PoseTrack
from ...core.clock import Clock
from ...core.errors import UserError
from ...core.files import check_writable
from ...core.jobs.progress import SILENT, Progress
from ...core.project import Project
from ...core.project.adding import video_paths
from ...core.project.video_names import free_name
from ...core.video.file import VideoFile
from ..devices import memory_explained
from .estimating import Estimator
from .model import PoseModel
from .settings import Estimation


def predict_files(
    model: Path,
    videos: Sequence[Path],
    out: Path,
    work: Path,
    how: Estimation,
    camera: Camera | None = None,
    progress: Progress = SILENT,
) -> list[Path]:
    """Writes a table for each. By default the camera is the one that the model was made for."""
    named: dict[str, VideoFile] = {}
    for path in video_paths(videos):
        named[free_name(path, named)] = VideoFile.at(path, work)
    return _predict(model, [(name, video, None) for name, video in named.items()], out, how, camera, progress)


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
    camera = camera or camera_of(folder)
    with Project(folder) as project:
        recordings = [project.recordings.named(name) for name in names]
        videos = [(one.name, project.recordings.video(one), project.runs.pose_track(one.id)) for one in recordings]
    return _predict(model, videos, out, how, camera, progress)


def _predict(
    model: Path,
    videos: Sequence[tuple[str, VideoFile, Path | None]],
    out: Path | None,
    how: Estimation,
    camera: Camera | None,
    progress: Progress,
) -> list[Path]:
    """Each video comes with its name and where its track is kept. One that fails does not stop the others."""
    estimator, tables, failures = Estimator(PoseModel.load(model), how), [], []
    for (name, video, kept), step in progress.over(videos):
        table = out and out / f"{name}.csv"
        for path in filter(None, (table, kept)):
            check_writable(path)
        try:
            track, clock = _track(
                estimator, video, camera or estimator.model.camera, how, step.named(f"Finding poses in {name}")
            )
        except UserError as error:
            failures.append(f"{name}: {error}")
            continue
        if kept:
            track.save(kept)
        if table:
            track.write_table(table, clock)
            tables.append(table)
    if failures:
        raise UserError("\n".join(failures))
    return tables


def _track(
    estimator: Estimator, video: VideoFile, camera: Camera, how: Estimation, progress: Progress
) -> tuple[PoseTrack, Clock]:
    clock, aperture = look_at(video, progress.part(0, 0.02))
    camera = camera.for_video(aperture.size)
    framing = Framing(camera, aperture, estimator.model.side)
    with video.open() as reader, memory_explained():
        found = estimator.in_video(reader, framing, clock.sample(how.rate).tolist(), progress.part(0.02, 1))
    return PoseTrack.of(estimator.model.linkage, camera, found), clock
