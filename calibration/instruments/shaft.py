"""Finds the shaft in a model, whatever frame it was drawn in."""

import numpy as np
import trimesh

from ..transforms import Transform, assembled, lengths, unit
from .mesh import Mesh

_SAMPLES = 8000
_ORIGIN_NEAR_MM = 30.0
_PLAIN_PART_MM = (25.0, 100.0)
"""Behind the jaws and before any handle."""


def surface_points(mesh: Mesh, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spread, with their normals."""
    points, faces = trimesh.sample.sample_surface(
        trimesh.Trimesh(mesh.vertices, mesh.faces, process=False), count, seed=0
    )
    return points, unit(mesh.planes[faces, :3])


def find_shaft(mesh: Mesh, near_the_jaws: np.ndarray) -> tuple[Transform, float]:
    """root_from_tip and the shaft's radius.

    The tip is the point of the axis that is level with `near_the_jaws`, or with the shaft's end if that is far away.
    """
    points, normals = surface_points(mesh, _SAMPLES)
    centre, along = points.mean(axis=0), np.linalg.eigh(np.cov(points.T))[1][:, 2]
    along = along * (1 if (near_the_jaws - centre) @ along >= 0 else -1)
    behind = (points @ along).max() - points @ along
    nearest, furthest = np.minimum(_PLAIN_PART_MM, np.array([0.3, 0.9]) * behind.max())
    is_plain = (behind > nearest) & (behind < furthest) & (np.abs(normals @ along) < 0.3)
    if is_plain.sum() >= 20:
        points, normals = points[is_plain], normals[is_plain]
        # A cylinder's normals give its axis exactly, where its points would give it only on average.
        exact = np.linalg.eigh(normals.T @ normals)[1][:, 0]
        along = exact * np.sign(exact @ along) if abs(exact @ along) > 0.9 else along
    across = unit(np.cross(np.eye(3)[1 if abs(along[1]) < 0.9 else 2], along))
    rotation = np.column_stack([across, np.cross(along, across), along])
    section = (points @ rotation)[:, :2]
    middle = np.linalg.lstsq(np.column_stack([2 * section, np.ones(len(section))]), lengths(section) ** 2)[0][:2]
    end, level = (mesh.vertices @ along).max(), near_the_jaws @ along
    tip = np.append(middle, level if abs(level - end) < _ORIGIN_NEAR_MM else end)
    return assembled(rotation, rotation @ tip), float(np.quantile(lengths(section - middle), 0.75))
