"""Merges a dense mesh's vertices on a grid that is finest at the tip.

No vertex moves further than its cell. Edge-collapsing libraries give no such bound, and on the long slivers that CAD
programs export they moved the surface by a millimetre.
"""

import numpy as np

from ..transforms import lengths, unit
from .mesh import Mesh

_FINEST_CELL_MM = 0.04


def thinned(mesh: Mesh, most_faces: int, fine_within: float = 15.0) -> Mesh:
    """Cells grow beyond `fine_within` millimetres from the origin."""
    if len(mesh.faces) <= most_faces:
        return mesh
    distances = lengths(mesh.vertices)
    warped = unit(mesh.vertices) * (fine_within * np.log1p(distances / fine_within))[:, None]
    cell = max(_FINEST_CELL_MM, float(np.ptp(warped, axis=0).max()) / 1e6)
    while True:
        steps = np.floor((warped - warped.min(axis=0)) / cell).astype(np.int64)
        cell_of = np.unique(np.ravel_multi_index(tuple(steps.T), steps.max(axis=0) + 1), return_inverse=True)[1]
        faces = cell_of[mesh.faces]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
        if len(faces) <= most_faces:
            return Mesh(_best_places(mesh, cell_of, cell), faces)
        cell *= max(np.sqrt(len(faces) / most_faces), 1.15)


def _best_places(mesh: Mesh, cell_of: np.ndarray, cell: float) -> np.ndarray:
    """In each cell, the point nearest to all its faces' planes, which keeps corners sharp."""

    def summed(cells: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.stack([np.bincount(cells, column, cell_of.max() + 1) for column in values.T], -1)

    centres = summed(cell_of, mesh.vertices) / np.bincount(cell_of)[:, None]
    planes = mesh.planes / np.sqrt(np.maximum(lengths(mesh.planes[:, :3]), 1e-30))[:, None]
    products = (planes[:, :3, None] * planes[:, None]).reshape(-1, 12)
    quadrics = np.sum([summed(corner, products) for corner in cell_of[mesh.faces].T], axis=0).reshape(-1, 3, 4)
    stiffness = (
        quadrics[..., :3] + np.eye(3) * (1e-2 * np.trace(quadrics[..., :3], axis1=1, axis2=2) + 1e-30)[:, None, None]
    )
    pull = quadrics[..., :3] @ centres[..., None] + quadrics[..., 3:]
    return centres - np.linalg.solve(stiffness, pull)[..., 0].clip(-cell, cell)
