"""MBAPose's measure of overlap: 0.8 IoU + 0.2 of the edges' agreement."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..core.raster import mask_of
from .views import View

_EDGE_REACH = 10
_SHARE_OF_IOU = 0.8


@dataclass(frozen=True, slots=True)
class Overlap:
    iou: float
    edge: float

    @property
    def objective(self) -> float:
        return _SHARE_OF_IOU * self.iou + (1 - _SHARE_OF_IOU) * self.edge


class Target:
    """A contour, prepared to be compared with many silhouettes. Only what is inside the aperture counts."""

    def __init__(self, view: View) -> None:
        self._aperture = view.aperture.mask
        mask = mask_of(view.pieces, view.aperture.size) & self._aperture
        left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
        margin = 2 * _EDGE_REACH
        self._near = np.s_[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
        self._mask = mask[self._near].copy()

    def iou(self, silhouette: np.ndarray) -> float:
        both = int(np.count_nonzero(silhouette[self._near] & self._mask))
        either = int(np.count_nonzero(silhouette & self._aperture) + np.count_nonzero(self._mask)) - both
        return both / max(either, 1)

    def overlap(self, silhouette: np.ndarray) -> Overlap:
        drawn, projected = self._nearness, _nearness(silhouette[self._near] & self._aperture[self._near])
        return Overlap(self.iou(silhouette), float(np.vdot(drawn, projected) / max(np.vdot(drawn, drawn), 1)))

    @cached_property
    def _nearness(self) -> np.ndarray:
        return _nearness(self._mask)


def _nearness(mask: np.ndarray) -> np.ndarray:
    """(d_max − min(d, d_max))². The paper prints max, which would make it nothing near an edge."""
    solid = np.ascontiguousarray(mask).view(np.uint8)
    is_not_edge = cv2.compare(solid, cv2.erode(solid, np.ones((3, 3), np.uint8)), cv2.CMP_EQ)
    return np.maximum(_EDGE_REACH - cv2.distanceTransform(is_not_edge, cv2.DIST_L2, 3), 0) ** 2
