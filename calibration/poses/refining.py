"""Shares a network's mask among its detections, and fits each to its share."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from ...core.raster import traced
from ..camera import Camera
from ..fitting.fitter import Fit, Fitter
from ..instruments.linkage import Linkage
from ..views import Aperture, View
from .detections import Detection

_PRECISION = 0.35
"""Of the network's mask, in its own pixels."""
_TRACING_TOLERANCE = 0.05
_BOX_MARGIN_SHARE = 0.08
_NEAR_SHARE = 0.06
_WHOLE_FROM = 0.9
_LEAST_IOU = 0.5


class Refiner:
    def __init__(self, linkage: Linkage) -> None:
        self._fitter = Fitter(linkage)

    def __call__(
        self,
        camera: Camera,
        aperture: Aperture,
        field: np.ndarray,
        found: Sequence[Detection],
        before: Sequence[Fit | None],
    ) -> list[Detection]:
        """`field` is above zero on any instrument. `before` has each one's fit in the last frame, if there is one."""
        field = np.where(aperture.mask, field, -0.5)
        for _ in range(2):
            owners, is_split = self._owners(camera, field > 0, found)
            found = [
                replace(one, fit=self._fit(camera, aperture, field, owners == place, one, last))
                for place, (one, last) in enumerate(zip(found, before, strict=True))
            ]
            if not is_split:
                break  # otherwise the fits now say better where one instrument ends and the other begins
            before = [one.fit for one in found]
        return list(found)

    def _fit(
        self, camera: Camera, aperture: Aperture, field: np.ndarray, own: np.ndarray, one: Detection, last: Fit | None
    ) -> Fit | None:
        is_others = (field > 0) & ~own
        pieces = traced(np.where(is_others, -0.5, field), _TRACING_TOLERANCE)
        view = View(0, 0, 0.0, pieces, replace(aperture, covered=is_others))
        fit = self._fitter.refine(camera, view, _PRECISION, one.pose, last)
        return fit if fit and fit.iou >= _LEAST_IOU else None

    def _owners(self, camera: Camera, mask: np.ndarray, found: Sequence[Detection]) -> tuple[np.ndarray, bool]:
        """Each pixel's detection or −1, and whether any blob had to be divided."""
        side, (rows, columns) = max(mask.shape), np.indices(mask.shape)
        distances = np.empty((len(found), *mask.shape), np.float32)
        for place, one in enumerate(found):
            is_outside = ~self._fitter.linkage.rough.silhouette(camera, one.after("refined")).mask()
            left, top, right, bottom = one.box + np.array([-1, -1, 1, 1]) * _BOX_MARGIN_SHARE * side
            is_in_box = (columns >= left) & (columns <= right) & (rows >= top) & (rows <= bottom)
            distances[place] = np.where(
                is_in_box, cv2.distanceTransform(is_outside.view(np.uint8), cv2.DIST_L2, 3), np.inf
            )
        nearest = distances.min(axis=0)
        owners, is_split = np.where(mask & np.isfinite(nearest), distances.argmin(axis=0), -1), False
        count, blobs = cv2.connectedComponents(mask.view(np.uint8))
        for is_blob in (blobs == blob for blob in range(1, count)):
            shares = np.bincount(owners[is_blob] + 1) / is_blob.sum()
            if nearest[is_blob].min() > _NEAR_SHARE * side:
                owners[is_blob] = -1
            elif shares.max() >= _WHOLE_FROM:
                owners[is_blob] = shares.argmax() - 1
            else:
                is_split = True
        return owners, is_split and len(found) > 1
