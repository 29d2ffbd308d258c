"""How things move between two samples: optical flow, split into its four directions and pooled to a grid."""

import cv2
import numpy as np

_GRID = (6, 8)
MOTION_FEATURES = 4 * _GRID[0] * _GRID[1]
_PIXELS_PER_CELL = 16
"""As in the encoder's map."""


class Motion:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)

    def __call__(self, before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From two RGB pictures: the features, and how fast each cell moves."""
        grey_before, grey_after = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (before, after))
        flow = self._flow.calc(grey_before, grey_after, None)  # type: ignore[call-overload]
        cells = flow.shape[1] // _PIXELS_PER_CELL, flow.shape[0] // _PIXELS_PER_CELL
        directions = np.concatenate([_shrunk(np.maximum(way, 0), cells) for way in (flow, -flow)], axis=2)
        return np.log1p(_shrunk(directions, _GRID[::-1])).ravel(), directions.sum(2)


def _shrunk(values: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return cv2.resize(values, size, interpolation=cv2.INTER_AREA)
