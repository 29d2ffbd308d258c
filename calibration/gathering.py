"""Reads a job's files into a problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.clock import Clock
from ..core.contour_edits import Outlines
from ..core.errors import UserError
from ..core.jobs.progress import SILENT, Progress
from ..core.project.video_names import free_name
from ..core.video.file import VideoFile
from ..core.video.region import find_aperture
from .camera_files import read_camera
from .contour_files import read_outlines
from .instruments.loading import load_model
from .mounts import PARAMETERS, SHOWN_PER_UNIT
from .problem import Estimate, Problem, TrackedVideo
from .setup import Setup
from .trackers import read_log
from .tracking import Tracking
from .views import Aperture, View


@dataclass(frozen=True, slots=True)
class Footage:
    """One recording's video and contours, from files or from a project."""

    name: str
    video: VideoFile
    clock: Clock
    aperture: Aperture
    outlines: Outlines
    withheld: frozenset[int] = frozenset()
    """Outlined frames that are marked out of body, and so stay out of the report."""


def footage_in_files(
    setup: Setup, folder: Path, cache: Path, progress: Progress = SILENT, needs_contours: bool = True
) -> list[Footage]:
    footage: list[Footage] = []
    for take, step in progress.over(setup.recording):
        if needs_contours and not take.contours:
            raise UserError(
                f"The job names no contours for {take.video}. Draw some in the window, or name a folder of masks."
            )
        video = VideoFile.at(folder / take.video, cache)
        clock, aperture = look_at(video, step)
        name = free_name(video.path, (other.name for other in footage))
        outlines = read_outlines(folder / take.contours, aperture.size, setup.instrument.tool) if take.contours else {}
        footage.append(Footage(name, video, clock, aperture, outlines))
    return footage


def look_at(video: VideoFile, progress: Progress = SILENT) -> tuple[Clock, Aperture]:
    with video.open(progress) as reader:
        return reader.index.clock, Aperture(find_aperture(reader), (reader.index.width, reader.index.height))


def gather(setup: Setup, folder: Path, footage: Sequence[Footage]) -> Problem:
    """Paths in `setup` count from `folder`."""
    check_complete(setup)
    assert setup.camera and setup.nominal
    camera, model = read_camera(folder / setup.camera, setup.camera_number), load_model(setup.instrument, folder)
    model.check_size()
    videos, views = [], []
    for place, (take, own) in enumerate(zip(setup.recording, footage, strict=True)):
        camera = camera.for_video(own.aperture.size)
        log = read_log([folder / path for path in take.tracker], setup.conventions)
        tracking = Tracking.of(log, setup.instrument.tool, setup.endoscope.tool)
        videos.append(TrackedVideo(own.name, own.clock, tracking, take.time_offset == "auto", take.held_out))
        for frame, pieces in sorted(own.outlines.items()):
            if frame >= own.clock.frames:
                raise UserError(
                    f"There is a contour for frame {frame}, but {own.name} has {own.clock.frames} frames. "
                    "They are from another video."
                )
            views.append(View(place, frame, own.clock.time_of(frame), pieces, own.aperture))
    start = Estimate(setup.correction_vector, np.array([take.offset for take in setup.recording]))
    limits = np.tile(np.repeat([setup.mount_error_mm, setup.mount_error_deg], 3), 2) / SHOWN_PER_UNIT
    return Problem(camera, model.mesh, setup.nominal, videos, views, start, limits, np.isin(PARAMETERS, setup.locked))


def check_complete(setup: Setup) -> None:
    if missing := setup.missing():
        raise UserError(f"The calibration still needs: {', '.join(missing)}.")
