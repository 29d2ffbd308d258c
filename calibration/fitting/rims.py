"""Where the picture ends, for a mask that comes without its video."""

import cv2
import numpy as np

from ..views import Aperture

_MARGIN_SHARE = 0.01
_CORNERS = 180


def likely_apertures(mask: np.ndarray) -> list[Aperture]:
    """A shaft that stops short of the frame's edge has most likely met the rim of a round picture."""
    height, width = mask.shape
    whole, middle = Aperture.whole((width, height)), np.array([width - 1, height - 1]) / 2
    pixels = np.argwhere(mask)[:, ::-1]
    if not len(pixels) or not whole.holds(pixels).all():
        return [whole]
    radius = np.hypot(*(pixels - middle).T).max() - _MARGIN_SHARE * width
    turns = np.linspace(0, 2 * np.pi, _CORNERS, endpoint=False)
    circle = middle + max(radius, 8) * np.column_stack([np.cos(turns), np.sin(turns)])
    corners = cv2.intersectConvexConvex(circle.astype(np.float32), whole.corners.astype(np.float32))[1]
    return [Aperture(corners.reshape(-1, 2).round().astype(np.int32), whole.size), whole]
