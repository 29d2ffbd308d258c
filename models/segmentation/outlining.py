"""Outlining a picture file, and the service that outlines a video's frames for the window."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from ...core.contour_edits import Pieces
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Region
from ...core.outputs import check_output
from ...core.pictures import read_picture, write_png
from ...core.prompts import Click, Prompt
from ...core.raster import mask_of
from ...core.video.file import VideoFile
from ..devices import memory_explained
from .sam import Encoded, Sam
from .sight import Sight

_FRAMES_KEPT = 24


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
    encoded = Encoded(Sam(weights, device), Sight(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)))
    mask = mask_of(encoded.outline(prompt), (width, height))
    write_png(out, 255 * mask.astype(np.uint8))
    return int(mask.sum())


@memory_explained()
def outline_frame(
    video: VideoFile, region: Region, frame: int, prompt: Prompt, weights: Path | None, progress: Progress = SILENT
) -> Pieces:
    """An empty prompt only gets the frame ready."""
    encoded = _encoded(video, region, frame, weights)
    return encoded.outline(prompt) if prompt else ()


_sam = lru_cache(1)(Sam)


@lru_cache(_FRAMES_KEPT)
def _encoded(video: VideoFile, region: Region, frame: int, weights: Path | None) -> Encoded:
    with video.open() as reader:
        return Encoded(_sam(weights), Sight(reader.picture(frame), region))
