"""From a job's description of the instrument to its mesh."""

from pathlib import Path

import numpy as np
import trimesh

from ..setup import InstrumentSetup
from ..trackers.log import MILLIMETRES_IN
from .mesh import Mesh
from .model import Model
from .shapes import surface_of
from .surfaces import IN_METRES, read_surface
from .thinning import thinned

_MOST_FACES = 24_000
_STATE_THEIR_UNIT = (".step", ".stp", ".dae")
"""glTF and URDF are in metres by rule, but many are not, so a job may overrule them."""


def load_model(setup: InstrumentSetup, folder: Path) -> Model:
    path = folder / (setup.mesh or "")
    suffix = "" if setup.shape else path.suffix.lower()
    units = (
        "mm"
        if setup.shape
        else "m"
        if suffix in _STATE_THEIR_UNIT
        else setup.units or ("m" if suffix in IN_METRES else "mm")
    )
    if suffix != ".urdf":
        surface = surface_of(setup.shape) if setup.shape else read_surface(path)
        return Model(_prepared(surface, MILLIMETRES_IN[units]), units, len(surface.faces))
    from .urdf import Jointed

    jointed = Jointed(path)
    surface = jointed.posed(setup.joints, setup.tip_link)
    return Model(_prepared(surface, MILLIMETRES_IN[units]), units, len(surface.faces), jointed.limits, jointed.links)


def _prepared(surface: trimesh.Trimesh, scale: float) -> Mesh:
    """Faces must share their vertices, or every edge would count as an outline."""
    joined = trimesh.Trimesh(surface.vertices * scale, surface.faces, process=False)
    joined.merge_vertices(digits_vertex=6)
    mesh = Mesh(np.asarray(joined.vertices), np.asarray(joined.faces))
    return thinned(mesh, _MOST_FACES) if len(mesh.faces) > _MOST_FACES else mesh
