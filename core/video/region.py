"""Finds the endoscope's region of a video, from frames all through it."""

import cv2
import numpy as np

from ..labels import Region
from .aperture import aperture_of
from .frame_source import FrameSource
from .picture import Converter

_SAMPLES = 12


def find_region(reader: FrameSource) -> Region:
    return box_around(find_aperture(reader))


def box_around(aperture: np.ndarray) -> Region:
    return Region(*cv2.boundingRect(aperture))


def find_aperture(reader: FrameSource) -> np.ndarray:
    """The corners of a convex polygon around the picture, which may be round."""
    index = reader.index
    to_grey = Converter(index, "gray")
    spread = np.linspace(0, index.frames - 1, _SAMPLES + 2)[1:-1].astype(int)
    keyframes = {reader.nearest_keyframe(number) for number in spread}
    if len(keyframes) >= _SAMPLES // 3:
        return aperture_of(to_grey(reader.keyframe(number)) for number in sorted(keyframes))
    return aperture_of(to_grey(frame) for _, frame in reader.frames(spread))
