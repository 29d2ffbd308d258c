"""A surface in the tip's frame, prepared so that its silhouette is quick to find."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..transforms import lengths, unit

_NEAR_THE_TIP_MM = 60.0


@dataclass(frozen=True, eq=False)
class Mesh:
    """It may be open, in several parts, or wound either way."""

    vertices: np.ndarray
    faces: np.ndarray

    @property
    def size(self) -> np.ndarray:
        return np.ptp(self.vertices, axis=0)

    @cached_property
    def planes(self) -> np.ndarray:
        """Each face's normal and offset."""
        first, second, third = self.vertices[self.faces].transpose(1, 0, 2)
        normals = np.cross(second - first, third - first)
        return np.hstack([normals, -(normals * first).sum(axis=1, keepdims=True)])

    @property
    def edges(self) -> np.ndarray:
        """Each edge's two vertices."""
        return self._connections[0]

    @property
    def boundaries(self) -> csr_array:
        """For each edge and face: 1 if the face's boundary runs with the edge, and −1 if against."""
        return self._connections[1]

    @cached_property
    def _connections(self) -> tuple[np.ndarray, csr_array]:
        starts, stops = self.faces.ravel().astype(np.int64), np.roll(self.faces, -1, axis=1).ravel()
        keys = np.minimum(starts, stops) * len(self.vertices) + np.maximum(starts, stops)
        keys, edge_of_side = np.unique(keys, return_inverse=True)
        boundaries = csr_array((np.sign(stops - starts).astype(float), (edge_of_side, np.arange(len(starts)) // 3)))
        return np.stack(np.divmod(keys, len(self.vertices)), -1), boundaries

    @cached_property
    def shaft_direction(self) -> np.ndarray:
        """From the tip towards the handle, judged by the part that an endoscope is likely to see."""
        ends = self.vertices[self.edges]
        points = ends[:, :1] + np.linspace(0.02, 0.98, 13)[:, None] * (ends[:, 1:] - ends[:, :1])
        distances = lengths(points)
        is_near = distances < distances.min() + _NEAR_THE_TIP_MM
        return unit(np.einsum("es,esi->i", is_near * lengths(ends[:, 1] - ends[:, 0])[:, None], points))

    @cached_property
    def far_end(self) -> np.ndarray:
        """The point of the shaft's axis that is level with the foremost vertex."""
        return self.shaft_direction * (self.vertices @ self.shaft_direction).min()
