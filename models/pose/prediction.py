"""The jobs that find poses in videos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...calibration.camera import Camera
from ...calibration.equipment import Equipment, camera_of
from ...core.errors import UserError, message_for
from ...core.files import check_writable, work_folder
from ...core.jobs.progress import SILENT, Progress
from ...core.project import Project
from ...core.project.adding import video_paths
from ...core.project.video_names import named_freely
from ...core.video.file import VideoFile
from ..devices import device_named, memory_explained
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

    return finder.do_all(
        [(name, partial(find, name, path)) for name, path in named_freely(video_paths(videos))], progress
    )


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
    with Project(folder) as project:

        def find(name: str, step: Progress) -> None:
            recording = project.recordings.named(name)
            finder.find(name, project.recordings.video(recording), project.runs.pose_track(recording.id), step)
            project.cache.trim()

        whole_names = dict.fromkeys(project.recordings.named(name).name for name in names)
        return finder.do_all([(name, partial(find, name)) for name in whole_names], progress)


@dataclass(frozen=True, slots=True)
class _Finder:
    estimator: Estimator
    camera: Camera | None
    out: Path | None

    def do_all(self, tasks: Sequence[tuple[str, Callable[[Progress], None]]], progress: Progress) -> list[Path]:
        """One that fails does not stop the others."""
        team, own_failures = Team.joined(device_named(self.estimator.how.device)), []
        for (name, task), step in progress.over(team.share(tasks)):
            try:
                with memory_explained():
                    task(step.named(f"Finding poses in {name}"))
            except (UserError, OSError) as error:
                own_failures.append(f"{name}: {message_for(error)}")
        if failures := [line for lines in team.gathered(own_failures) for line in lines]:
            raise UserError("\n".join(failures))
        return [table for name, _ in tasks if (table := self._table(name))]

    def find(self, name: str, video: VideoFile, kept: Path | None, progress: Progress) -> None:
        table = self._table(name)
        for path in filter(None, (table, kept)):
            check_writable(path)
        track, clock = follow(self.estimator, video, self.camera or self.estimator.model.camera, progress)
        if kept:
            track.save(kept)
        if table:
            track.write_table(table, clock)

    def _table(self, name: str) -> Path | None:
        return self.out and self.out / f"{name}.csv"
