"""Mesh and CAD files, through trimesh."""

import logging
from itertools import pairwise
from pathlib import Path

import numpy as np
import plyfile
import trimesh

from ...core.errors import UserError
from ...core.formats.text import check_size
from ..file_kinds import MODEL_SUFFIXES
from .mesh import Mesh

IN_METRES = (".glb", ".gltf", ".dae", ".step", ".stp", ".urdf")
"""What these formats are read into."""
_LARGEST_BYTES = 1_000_000_000
logging.getLogger("trimesh").setLevel(logging.ERROR)


def read_surface(path: Path) -> trimesh.Trimesh:
    check_size(path, _LARGEST_BYTES)
    suffix = path.suffix.lower()
    if suffix not in MODEL_SUFFIXES:
        raise UserError(f"{path} is not a model that EndoLab reads: STL, OBJ, PLY, glTF, Collada, STEP or URDF.")
    try:
        surface = _ply(path) if suffix == ".ply" else _scene(path)
    except Exception as error:  # each format's library has its own
        raise UserError(f"Cannot read {path}: it is damaged, or is not what its name says ({error}).") from None
    if not len(surface.faces) or not np.isfinite(surface.vertices).all():
        raise UserError(f"{path} has no surface. Export the model again as a solid.")
    return surface


def welded(surface: trimesh.Trimesh, scale: float) -> Mesh:
    """Faces must share their vertices, or every edge would count as an outline."""
    joined = trimesh.Trimesh(surface.vertices * scale, surface.faces, process=False)
    joined.merge_vertices(digits_vertex=6)
    return Mesh(np.asarray(joined.vertices), np.asarray(joined.faces))


def _scene(path: Path) -> trimesh.Trimesh:
    scene = trimesh.load_scene(path, skip_materials=True, process=False)
    parts = []
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        part = scene.geometry[name]
        if isinstance(part, trimesh.Trimesh):
            scale = (
                trimesh.units.unit_conversion(part.units, "meters")
                if part.units and path.suffix.lower() in IN_METRES
                else 1
            )
            parts.append(
                trimesh.Trimesh(trimesh.transform_points(part.vertices, transform) * scale, part.faces, process=False)
            )
    return trimesh.util.concatenate(parts) if parts else trimesh.Trimesh()


def _ply(path: Path) -> trimesh.Trimesh:
    """trimesh's own reader refuses files that mix triangles with larger polygons."""
    with path.open("rb") as file:
        content = plyfile.PlyData.read(file, mmap=False)
    polygons = content["face"][content["face"].properties[0].name]
    fans = [(polygon[0], *side) for polygon in polygons for side in pairwise(polygon[1:].tolist())]
    return trimesh.Trimesh(np.column_stack([content["vertex"][axis] for axis in "xyz"]), fans, process=False)
