"""Outlining a picture file, and the service that outlines a video's frames for the window."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Piece, Point, Region
from ...core.mask_tidying import few_points
from ...core.outputs import check_output
from ...core.pictures import read_picture, write_png
from ...core.prompts import Box, Click, Prompt
from ...core.video.file import VideoFile
from ...core.video.region import box_around, find_aperture
from ..devices import memory_explained
from .sam import Encoded, Sam

_FRAMES_KEPT = 12


@memory_explained()
def segment_picture(path: Path, prompt: Prompt, out: Path, weights: Path | None = None, device: str = "auto") -> int:
    """Writes a mask of 0 and 255, and returns how many pixels it covers."""
    picture = read_picture(path)
    height, width = picture.shape[:2]
    for x, y in (one.point for one in prompt if isinstance(one, Click)):
        if not (-0.5 <= x <= width - 0.5 and -0.5 <= y <= height - 0.5):
            raise UserError(f"The point {x:g},{y:g} is outside {path}, which is {width}×{height} pixels.")
    if out.resolve() == path.resolve():
        raise UserError(f"The mask would replace {path}. Name another file.")
    check_output(out)
    mask = Sam(weights, device).encode(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).mask(prompt)
    write_png(out, 255 * mask.astype(np.uint8))
    return int(mask.sum())


@memory_explained()
def outline_frame(
    video: VideoFile, region: Region, frame: int, prompt: Prompt, weights: Path | None, progress: Progress = SILENT
) -> tuple[Piece, ...]:
    """In the frame's pixels, and inside the endoscope's picture. An empty prompt only gets the frame ready."""
    encoded, aperture = _encoded(video, region, frame, weights), _aperture(video, region)
    if not prompt:
        return ()
    mask = np.zeros_like(aperture)
    mask[_slices(region)] = encoded.mask(tuple(_within(region, one) for one in prompt))
    return few_points(mask & aperture)


_sam = lru_cache(1)(Sam)


@lru_cache(_FRAMES_KEPT)
def _encoded(video: VideoFile, region: Region, frame: int, weights: Path | None) -> Encoded:
    with video.open() as reader:
        return _sam(weights).encode(np.ascontiguousarray(reader.picture(frame)[_slices(region)]))


@lru_cache(1)
def _aperture(video: VideoFile, region: Region) -> np.ndarray:
    """The lit picture, which may be round. Where the user has corrected the region, that counts instead."""
    with video.open() as reader:
        corners, lit = find_aperture(reader), np.zeros((reader.index.height, reader.index.width), np.uint8)
    return cv2.fillConvexPoly(lit, corners, 1) > 0 if box_around(corners) == region else lit == 0


def _slices(region: Region) -> tuple[slice, slice]:
    return slice(region.top, region.top + region.height), slice(region.left, region.left + region.width)


def _within(region: Region, given: Click | Box) -> Click | Box:
    def moved(point: Point) -> Point:
        return point[0] - region.left, point[1] - region.top

    return given._replace(point=moved(given.point)) if isinstance(given, Click) else Box(*map(moved, given))
