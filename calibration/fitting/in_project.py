"""Fits the project's instrument to the contours of one frame, in the window's helper process."""

from functools import lru_cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.project import Project
from ..camera import Camera
from ..equipment import Equipment
from ..gathering import look_at
from ..instruments.linkage import Linkage
from .fitter import Fit, Fitter

_cached_look = lru_cache(4)(look_at)


def fit_frame(folder: Path, video: str, frame: int, progress: Progress = SILENT) -> tuple[Linkage, Camera, list[Fit]]:
    """A fit for each contour, and what it takes to draw them."""
    equipment = Equipment(folder)
    with Project(folder) as project:
        recording = project.recordings.named(video)
        outlines = {one.instrument: one.pieces for one in project.contours.at(recording.id, frame)}
        aperture = _cached_look(project.recordings.video(recording))[1]
    if not outlines:
        raise UserError("This frame has no contour to fit the model to. Outline the instrument first.")
    camera, fitter = equipment.camera().for_video(aperture.size), Fitter(equipment.linkage())
    with threadpool_limits(1):
        return fitter.linkage.rough, camera, [fitter.fit(camera, pieces, aperture) for pieces in outlines.values()]
