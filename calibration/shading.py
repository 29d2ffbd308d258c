"""The model shaded and translucent, bent by the real lens.

It runs in a helper process, where a driver's crash is harmless.
"""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from ..core.errors import UserError
from ..core.jobs.progress import SILENT, Progress
from .camera import Camera
from .instruments.mesh import Mesh
from .opengl import ShadedMesh
from .rig_loading import model_of
from .setup import InstrumentSetup
from .transforms import Transform

_LONGEST_SIDE = 640
_WIDEST_DEGREES = 70
_OPACITY = 0.55


class Shader:
    def __init__(self, mesh: Mesh, camera: Camera) -> None:
        factor = min(_LONGEST_SIDE / max(camera.frame), 1)
        size = round(camera.frame[0] * factor), round(camera.frame[1] * factor)
        rays = camera.resized(factor, size).rays(np.mgrid[: size[0], : size[1]].T.astype(float))
        plane = rays[..., :2] / np.maximum(rays[..., 2:], np.cos(np.radians(_WIDEST_DEGREES)))
        low, high = plane.min(axis=(0, 1)), plane.max(axis=(0, 1))
        focal = (np.array(size) - 1) / (high - low)
        self._places = ((plane - low) * focal).astype(np.float32)
        self._places[rays[..., 2] < np.cos(np.radians(_WIDEST_DEGREES))] = -9
        self._shaded = ShadedMesh(mesh, np.column_stack([np.diag(focal), -low * focal]), size)

    def __call__(self, camera_from_tip: Transform) -> np.ndarray:
        """Premultiplied BGRA that covers the whole frame, at a smaller size."""
        colour, is_covered = self._shaded.render(camera_from_tip)
        layer = cv2.convertScaleAbs(cv2.cvtColor(np.ascontiguousarray(colour), cv2.COLOR_RGB2BGRA), alpha=_OPACITY)
        return cv2.remap(
            cv2.bitwise_and(layer, layer, mask=is_covered.astype(np.uint8)),
            self._places[..., 0],
            self._places[..., 1],
            cv2.INTER_LINEAR,
        )


def shade(
    folder: Path, instrument: InstrumentSetup, camera: Camera, camera_from_tip: Transform, progress: Progress = SILENT
) -> np.ndarray:
    lens = tuple(camera.matrix.ravel()), tuple(camera.distortion), camera.frame, camera.is_fisheye
    mesh = model_of(instrument, folder).mesh
    try:
        return _shader(mesh, *lens)(camera_from_tip)
    except Exception as error:  # a missing or broken OpenGL fails in many ways
        raise UserError(f"Shading needs OpenGL, which failed here ({type(error).__name__}: {error}).") from error


@lru_cache(1)
def _shader(
    mesh: Mesh, matrix: tuple[float, ...], distortion: tuple[float, ...], size: tuple[int, int], is_fisheye: bool
) -> Shader:
    return Shader(mesh, Camera(np.reshape(matrix, (3, 3)), np.array(distortion), size, is_fisheye))
