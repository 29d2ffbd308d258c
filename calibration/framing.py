"""The endoscope's picture, cut out of its frame and made smaller, with the camera that goes with it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from ..core.contour_edits import Pieces
from ..core.labels import Piece, Ring
from .camera import Camera
from .instruments.linkage import Pose
from .poses.examples import Example
from .views import Aperture


class Framing:
    def __init__(self, camera: Camera, aperture: Aperture, longer_side: int | None) -> None:
        """With no side, it keeps its scale."""
        left, top, width, height = cv2.boundingRect(aperture.corners)
        factor = longer_side / max(width, height) if longer_side else 1
        self.size = (max(round(width * factor), 1), max(round(height * factor), 1))
        self._crop = np.s_[top : top + height, left : left + width]
        self._scale = np.array(self.size) / (width, height)
        self._shift = (0.5 - np.array([left, top])) * self._scale - 0.5
        matrix = np.vstack([np.column_stack([np.diag(self._scale), self._shift]), (0, 0, 1)]) @ camera.matrix
        self.camera = replace(camera, matrix=matrix, size=self.size)
        corners = self._points(aperture.corners).round().clip(0, np.array(self.size) - 1)
        self.aperture = Aperture(corners.astype(np.int32), self.size)

    def picture(self, whole: np.ndarray) -> np.ndarray:
        """Black outside the aperture, where there may be text."""
        return self._resized(whole) * self.aperture.mask[..., None]

    def example(self, whole: np.ndarray, masks: Sequence[np.ndarray], poses: list[Pose | None]) -> Example:
        shares = np.array([self._resized(mask * np.uint8(255)) * self.aperture.mask for mask in masks])
        coverage = shares.sum(axis=0).clip(0, 255).astype(np.uint8)
        numbers = ((shares.argmax(axis=0) + 1) * (coverage > 127)).astype(np.uint8)
        return Example(numbers, poses, self.camera, self.aperture, self.picture(whole), coverage)

    def whole_box(self, box: np.ndarray) -> np.ndarray:
        return ((box.reshape(2, 2) - self._shift) / self._scale).ravel()

    def pieces(self, whole: Pieces) -> Pieces:
        def ring(points: Ring) -> Ring:
            return tuple(map(tuple, self._points(np.array(points)).tolist()))

        return tuple(Piece(ring(piece.outline), tuple(map(ring, piece.holes))) for piece in whole)

    def _resized(self, whole: np.ndarray) -> np.ndarray:
        return cv2.resize(whole[self._crop], self.size, interpolation=cv2.INTER_AREA)

    def _points(self, points: np.ndarray) -> np.ndarray:
        return points * self._scale + self._shift
