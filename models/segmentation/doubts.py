"""When following must stop, since going on would drift onto tissue or another instrument."""

import cv2
import numpy as np

from ...core.proposals import DOUBTFUL, LEFT
from ...core.raster import depths
from .tracker import Sighting

_LEAST_PRESENCE = 1.5
_LEAST_QUALITY = 0.4
_SMALLEST_SHARE = 2e-4
_MOST_GROWTH = 2.0
_SMALL_SHARE = 0.004
"""Of the picture. Below it, an instrument that is coming in can well double in a frame."""
_REACH_CELLS = 40
_RIM_CELLS = 25


def doubt_about(sighting: Sighting, mask: np.ndarray, before: np.ndarray, is_lit: np.ndarray) -> str:
    """`mask` is its share of the picture now, and `before` was that in the last frame. Empty if all is well."""
    area, is_gone = mask.mean(), sighting.presence < _LEAST_PRESENCE
    is_near = cv2.distanceTransform((~before).astype(np.uint8), cv2.DIST_L2, 3) < _REACH_CELLS
    has_jumped = (mask & is_near).mean() < area / 2 or area > _MOST_GROWTH * before.mean() + _SMALL_SHARE
    if not (is_gone or has_jumped or area < _SMALLEST_SHARE or sighting.quality < _LEAST_QUALITY):
        return ""
    from_rim = depths(is_lit)[before]
    return LEFT if len(from_rim) and np.median(from_rim) < _RIM_CELLS else DOUBTFUL
