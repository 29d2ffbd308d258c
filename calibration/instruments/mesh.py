"""A surface in the tip's frame, prepared so that its silhouette is quick to find."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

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

    @cached_property
    def edges(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each edge's two vertices.

        Then, for each side of each face, its edge and whether it runs with it (1) or against (−1).
        """
        sides = np.stack([self.faces, np.roll(self.faces, -1, axis=1)], -1).reshape(-1, 2).astype(np.int64)
        keys, edge_of_side = np.unique(sides.min(axis=1) * len(self.vertices) + sides.max(axis=1), return_inverse=True)
        return (
            np.stack(np.divmod(keys, len(self.vertices)), -1),
            edge_of_side,
            np.sign(sides[:, 1] - sides[:, 0]).reshape(-1, 3),
        )

    @cached_property
    def shaft_direction(self) -> np.ndarray:
        """From the tip towards the handle, judged by the part that an endoscope is likely to see."""
        ends = self.vertices[self.edges[0]]
        points = ends[:, :1] + np.linspace(0.02, 0.98, 13)[:, None] * (ends[:, 1:] - ends[:, :1])
        distances = lengths(points)
        is_near = distances < distances.min() + _NEAR_THE_TIP_MM
        return unit(np.einsum("es,esi->i", is_near * lengths(ends[:, 1] - ends[:, 0])[:, None], points))

    @cached_property
    def far_end(self) -> np.ndarray:
        """The point of the shaft's axis that is level with the foremost vertex."""
        return self.shaft_direction * (self.vertices @ self.shaft_direction).min()
