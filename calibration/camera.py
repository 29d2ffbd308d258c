"""A lens, in OpenCV's models and axes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.errors import UserError
from .transforms import lengths, unit

_BEYOND_THE_CORNERS = 1.15


@dataclass(frozen=True, eq=False)
class Camera:
    matrix: np.ndarray
    distortion: np.ndarray
    """k1, k2, p1, p2, k3 to k6, s1 to s4, as far as there are any. For a fisheye, k1 to k4."""
    size: tuple[int, int] | None = None
    is_fisheye: bool = False

    @property
    def focal_length(self) -> float:
        return float(self.matrix[0, 0] + self.matrix[1, 1]) / 2

    @property
    def frame(self) -> tuple[int, int]:
        """The size, or where the file gave none, the one that has the principal point in its middle."""
        return self.size or (round(2 * self.matrix[0, 2]), round(2 * self.matrix[1, 2]))

    @property
    def widest_angle(self) -> float:
        """From the axis. Beyond it a point is outside the picture, or the polynomial folds back."""
        return float(self._radial_profile[0][-1])

    def faces(self, points: np.ndarray) -> np.ndarray:
        """Which points lie within the widest angle."""
        return points[..., 2] > np.cos(self.widest_angle) * lengths(points)

    def project(self, points: np.ndarray) -> np.ndarray:
        """A point beyond the widest angle lands on that angle's circle, so that outlines stay closed."""
        sideways = np.maximum(np.hypot(points[..., 0], points[..., 1]), 1e-12)
        angles = np.minimum(np.arctan2(sideways, points[..., 2]), self.widest_angle)
        x, y = self._distorted(angles, points[..., 0] / sideways, points[..., 1] / sideways)
        (fx, skew, cx), (_, fy, cy) = self.matrix[:2]
        return np.stack([fx * x + skew * y + cx, fy * y + cy], -1)

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        """Unit directions, found by undoing the radial part and correcting for the rest."""
        aim, to_plane = np.array(pixels, float), np.linalg.inv(self.matrix)
        for _ in range(6):
            plane = aim @ to_plane[:2, :2].T + to_plane[:2, 2]
            angles = np.interp(np.hypot(plane[..., 0], plane[..., 1]), *self._radial_profile[::-1])[..., None]
            rays = np.concatenate([np.sin(angles) * unit(plane), np.cos(angles)], -1)
            aim += pixels - self.project(rays)
        return rays

    @cached_property
    def pixel_rays(self) -> np.ndarray:
        """Through the centre of every pixel, by row and column."""
        return self.rays(np.indices(self.frame[::-1], float)[::-1].transpose(1, 2, 0))

    def as_values(self) -> dict[str, Any]:
        """For JSON."""
        lens = {"matrix": self.matrix.tolist(), "distortion": self.distortion.tolist(), "is_fisheye": self.is_fisheye}
        return lens | {"size": list(self.frame)}

    @classmethod
    def of_values(cls, values: dict[str, Any]) -> "Camera":
        width, height = map(int, values["size"])
        matrix, distortion = np.array(values["matrix"], float).reshape(3, 3), np.array(values["distortion"], float)
        return cls(matrix, distortion, (width, height), bool(values["is_fisheye"]))

    def for_video(self, size: tuple[int, int]) -> "Camera":
        if self.size not in (None, size):
            raise UserError(
                f"The intrinsics are for another resolution: {self.frame[0]}×{self.frame[1]}, where the video is "
                f"{size[0]}×{size[1]}. Calibrate the camera on video from the same recorder, with the same crop."
            )
        centre = self.matrix[:2, 2]
        if (np.abs(centre / size - 0.5) > 0.45).any():
            raise UserError(
                f"The intrinsics are for another resolution: their centre, ({centre[0]:.0f}, {centre[1]:.0f}), "
                f"is at or beyond the edge of this {size[0]}×{size[1]} video."
            )
        return replace(self, size=size)

    def resized(self, factor: float, size: tuple[int, int]) -> "Camera":
        matrix = self.matrix * np.array([[factor], [factor], [1]])
        matrix[:2, 2] += (factor - 1) / 2
        return replace(self, matrix=matrix, size=size)

    def _distorted(self, angles: np.ndarray, across: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        radius = self._radius(angles)
        if self.is_fisheye:
            return radius * across, radius * down
        _, _, p1, p2, _, _, _, _, s1, s2, s3, s4 = self._coefficients
        r2 = np.tan(angles) ** 2
        return (
            radius * across + r2 * (2 * p1 * across * down + p2 * (1 + 2 * across**2) + s1 + s2 * r2),
            radius * down + r2 * (2 * p2 * across * down + p1 * (1 + 2 * down**2) + s3 + s4 * r2),
        )

    def _radius(self, angles: np.ndarray) -> np.ndarray:
        k = self._coefficients
        if self.is_fisheye:
            a2 = angles**2
            return angles * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))))
        r = np.tan(angles)
        r2 = r * r
        return r * (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])))

    @cached_property
    def _coefficients(self) -> list[float]:
        return [*self.distortion.tolist(), *[0.0] * 12][:12]

    @cached_property
    def _radial_profile(self) -> tuple[np.ndarray, np.ndarray]:
        centre = self.matrix[:2, 2]
        corner = np.hypot(*np.maximum(centre, self.frame - centre) / self.matrix.diagonal()[:2])
        angles = np.linspace(0, np.radians(120 if self.is_fisheye else 85), 2000)
        radii = self._radius(angles)
        is_usable = np.logical_and.accumulate((np.diff(radii, prepend=-1) > 0) & (radii < _BEYOND_THE_CORNERS * corner))
        return angles[is_usable], radii[is_usable]
