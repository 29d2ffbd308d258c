"""From a job's description of the instrument to its mesh."""

from pathlib import Path

import numpy as np
import trimesh

from ..setup import InstrumentSetup
from ..trackers.log import MILLIMETRES_IN
from .chain import Chain
from .linkage import Linkage
from .linking import linked
from .mesh import Mesh
from .model import Model, check_size
from .shapes import chain_of, surface_of
from .surfaces import IN_METRES, read_surface, welded
from .thinning import thinned

_MOST_FACES = 24_000
_STATE_THEIR_UNIT = (".step", ".stp", ".dae")
"""glTF and URDF are in metres by rule, but many are not, so a job may overrule them."""


def load_model(setup: InstrumentSetup, folder: Path) -> Model:
    """As one rigid mesh, with its joints as they are set."""
    path, units = folder / (setup.mesh or ""), _units(setup)
    if not _is_urdf(setup):
        surface = surface_of(setup.shape) if setup.shape else read_surface(path)
        return Model(_prepared(surface, units), units, len(surface.faces))
    from .urdf import Jointed

    jointed = Jointed(path)
    surface = jointed.posed(setup.joints, setup.tip_link)
    return Model(_prepared(surface, units), units, len(surface.faces), jointed.limits, jointed.links)


def load_linkage(setup: InstrumentSetup, folder: Path) -> Linkage:
    """With its joints free."""
    path, units = folder / (setup.mesh or ""), _units(setup)
    if _is_urdf(setup):
        from .urdf import Jointed

        chain = Jointed(path).chain(setup.joints, setup.tip_link)
    else:
        chain = chain_of(setup.shape) if setup.shape else Chain([read_surface(path)])
    check_size(np.ptp(np.concatenate([body.vertices for body in chain.bodies]), axis=0) * MILLIMETRES_IN[units], units)
    return linked(chain, MILLIMETRES_IN[units], _MOST_FACES)


def _is_urdf(setup: InstrumentSetup) -> bool:
    return not setup.shape and (setup.mesh or "").lower().endswith(".urdf")


def _units(setup: InstrumentSetup) -> str:
    suffix = Path(setup.mesh or "").suffix.lower()
    if setup.shape:
        return "mm"
    return "m" if suffix in _STATE_THEIR_UNIT else setup.units or ("m" if suffix in IN_METRES else "mm")


def _prepared(surface: trimesh.Trimesh, units: str) -> Mesh:
    return thinned(welded(surface, MILLIMETRES_IN[units]), _MOST_FACES)
