"""A mesh's silhouette through the real lens, with no OpenGL.

Give each face the sign of the side that the camera sees, and add up their boundaries. Shared edges cancel except where
the surface turns away, and what is left winds once around every face's picture. So a few hundred edges stand for the
whole mesh.
"""

from dataclasses import dataclass

import numpy as np

from ..core.raster import Coverage, spread
from .camera import Camera
from .instruments.mesh import Mesh
from .transforms import Transform, inverse, lengths, moved, unit

_SEGMENTS_ACROSS = 150
_ROWS_PER_PIXEL = 3


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    """Short segments of the silhouette's visible edge."""

    starts: np.ndarray
    stops: np.ndarray
    normals: np.ndarray
    """Outward, in the picture."""
    points: np.ndarray
    """Their middles, in the camera's frame."""
    directions: np.ndarray
    """Of their edges, in the camera's frame."""

    @property
    def middles(self) -> np.ndarray:
        return (self.starts + self.stops) / 2


class Silhouette:
    def __init__(self, mesh: Mesh, camera: Camera, camera_from_tip: Transform) -> None:
        self._camera = camera
        edges, edge_of_side, runs_with = mesh.edges
        facing = np.sign(mesh.planes @ inverse(camera_from_tip)[:, 3])
        weights = np.bincount(edge_of_side, (runs_with * facing[:, None]).ravel(), len(edges))
        turning = np.flatnonzero(weights)
        ends = moved(camera_from_tip, mesh.vertices[edges[turning]])

        # The lens bends straight edges, so each is cut into steps of equal angle.
        distances = lengths(ends)
        angles = lengths(ends[:, 1] / distances[:, 1:] - ends[:, 0] / distances[:, :1])
        counts = (angles * camera.focal_length * _SEGMENTS_ACROSS / max(camera.frame)).astype(np.int64) + 1
        edge, step = spread(counts + 1)
        near, far = distances[edge, 0] * step, distances[edge, 1] * (counts[edge] - step)
        share = (near / (near + far))[:, None]
        points = ends[edge, 0] * (1 - share) + ends[edge, 1] * share
        pixels, first = camera.project(points), np.flatnonzero(step < counts[edge])
        self._starts, self._stops, self._weights = pixels[first], pixels[first + 1], weights[turning][edge[first]]
        self._ends = points[first], points[first + 1]

    def mask(self) -> np.ndarray:
        return Coverage(self._starts, self._stops, self._weights, self._camera.frame).mask()

    def outline(self) -> Outline:
        """The segments in the picture that have nothing of the mesh just outside them."""
        (width, height), along = self._camera.frame, self._stops - self._starts
        normals = unit(along[:, ::-1] * (-1, 1)) * np.sign(self._weights)[:, None]
        middles, points = self._starts + along / 2, (self._ends[0] + self._ends[1]) / 2
        finer = np.array([1, _ROWS_PER_PIXEL])
        coverage = Coverage(self._starts * finer, self._stops * finer, self._weights, (width, height * _ROWS_PER_PIXEL))
        is_seen = (middles > 0).all(axis=1) & (middles < (width - 1, height - 1)).all(axis=1)
        is_seen &= self._camera.faces(points)
        is_seen &= ~coverage.at((middles + normals * 0.75 / _ROWS_PER_PIXEL) * finer) & along.any(axis=1)
        directions = self._ends[1][is_seen] - self._ends[0][is_seen]
        return Outline(self._starts[is_seen], self._stops[is_seen], normals[is_seen], points[is_seen], directions)
