"""How things move between two samples: optical flow, split into its four directions and pooled to a grid."""

import cv2
import numpy as np

_GRID = (8, 6)
MOTION_FEATURES = 4 * _GRID[0] * _GRID[1]


class Motion:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)

    def __call__(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """From two RGB pictures."""
        grey_before, grey_after = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (before, after))
        flow = self._flow.calc(grey_before, grey_after, None)  # type: ignore[call-overload]
        directions = (cv2.resize(np.maximum(way, 0), _GRID, interpolation=cv2.INTER_AREA) for way in (flow, -flow))
        return np.log1p(np.concatenate(list(directions), axis=2)).ravel()
