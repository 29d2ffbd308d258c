"""A mesh's silhouette through the real lens, with no OpenGL.

Give each face the sign of the side that the camera sees, and add up their boundaries. Shared edges cancel except where
the surface turns away, and what is left winds once around every face's picture. So a few hundred edges stand for the
whole mesh.
"""

from collections.abc import Sequence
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
    parts: np.ndarray
    """Which of several meshes each belongs to."""

    @property
    def middles(self) -> np.ndarray:
        return (self.starts + self.stops) / 2


class Silhouette:
    def __init__(self, meshes: Mesh | Sequence[Mesh], camera: Camera, camera_from_mesh: Transform) -> None:
        """Several meshes come with a stack of poses."""
        self._camera = camera
        poses = camera_from_mesh.reshape(-1, 4, 4)
        found = list(map(_turning_edges, [meshes] if isinstance(meshes, Mesh) else meshes, poses, inverse(poses)))
        ends, weights = map(np.concatenate, zip(*found, strict=True))
        parts = np.repeat(np.arange(len(found)), [len(own) for own, _ in found])

        # The lens bends straight edges, so each is cut into steps of equal angle.
        distances = lengths(ends)
        angles = lengths(ends[:, 1] / distances[:, 1:] - ends[:, 0] / distances[:, :1])
        counts = (angles * camera.focal_length * _SEGMENTS_ACROSS / max(camera.frame)).astype(np.int64) + 1
        edge, step = spread(counts + 1)
        near, far = distances[edge, 0] * step, distances[edge, 1] * (counts[edge] - step)
        share = (near / (near + far))[:, None]
        points = ends[edge, 0] * (1 - share) + ends[edge, 1] * share
        pixels, first = camera.project(points), np.flatnonzero(step < counts[edge])
        self._starts, self._stops, self._weights = pixels[first], pixels[first + 1], weights[edge[first]]
        self._ends, self._parts = (points[first], points[first + 1]), parts[edge[first]]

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
        starts, stops = self._starts[is_seen], self._stops[is_seen]
        return Outline(starts, stops, normals[is_seen], points[is_seen], directions, self._parts[is_seen])


def _turning_edges(mesh: Mesh, camera_from_mesh: Transform, mesh_from_camera: Transform) -> tuple[np.ndarray, ...]:
    """Their ends in the camera's frame, and how often each is left over."""
    weights = mesh.boundaries @ np.sign(mesh.planes @ mesh_from_camera[:, 3])
    turning = np.flatnonzero(weights != 0)
    return moved(camera_from_mesh, mesh.vertices[mesh.edges[turning]]), weights[turning]
