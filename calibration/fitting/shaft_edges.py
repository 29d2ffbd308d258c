"""Guesses where the shaft is from a contour alone.

Each edge of a round shaft lies in a plane through the lens. The axis runs along both, one radius inside each.
"""

from dataclasses import dataclass

import numpy as np

from ...core.raster import deepest, depths, mask_of
from ..camera import Camera
from ..transforms import lengths, unit
from ..views import View

_STRAIGHT_PIXELS = 1.5
_CHORDS = (4, 12, 30)
"""In points of the contour."""
_FEWEST_POINTS = 6
_TILTS_DEGREES = (10, 40, 60)
_NEARER = (1.0, 0.7)
"""A shaft that the rim cuts lengthwise is wider than it looks."""


@dataclass(frozen=True, slots=True, eq=False)
class Axis:
    point: np.ndarray
    direction: np.ndarray
    """Towards the jaws."""


def axes_from_edges(camera: Camera, view: View, radius: float, pixel: float) -> list[Axis]:
    """Both ways round, since the jaws may touch the rim too. None if the contour has no two straight edges."""
    rays, outward, tolerance = _rays_of(camera, view, pixel)
    first = _longest_edge(rays, outward, tolerance)
    if first is None:
        return []
    is_opposite = (outward @ first < -0.5) & (rays @ first < -2 * tolerance)
    second = _longest_edge(rays[is_opposite], outward[is_opposite], tolerance)
    if second is None:
        return []
    direction, inward = unit(np.cross(first, second)), first + second
    point = -2 * radius * inward / (inward @ inward)
    return [Axis(point, direction), Axis(point, -direction)] if point @ rays.mean(axis=0) > 0 else []


def axes_from_width(camera: Camera, view: View, radius: float, pixel: float) -> list[Axis]:
    """For a shaft that hardly shows, or shows one edge: the widest place gives the distance, and tilts are tried."""
    mask = mask_of(view.pieces, view.aperture.size)
    distance = radius * camera.focal_length / max(float(depths(mask).max()), 1)
    middle, far_end, entry = camera.rays(np.array([deepest(mask), *view.ends[:2]]))
    lines = [(middle * distance, unit(np.cross(np.cross(middle, far_end - entry), middle)))]
    if (edge := _longest_edge(*_rays_of(camera, view, pixel))) is not None:
        on_edge = unit(middle - edge * (middle @ edge))
        lines += [(on_edge * distance * share - edge * radius, np.cross(edge, on_edge)) for share in _NEARER]
    return [
        Axis(point, unit(way * across * np.cos(tilt) + unit(point) * np.sin(tilt)))
        for point, across in lines
        for way in (1, -1)
        for tilt in np.radians(_TILTS_DEGREES)
    ]


def _rays_of(camera: Camera, view: View, pixel: float) -> tuple[np.ndarray, np.ndarray, float]:
    """The contour's rays, the way outward from each, and how far from a plane one may be."""
    rays = camera.rays(view.points)
    return rays, unit(camera.rays(view.points + view.normals) - rays), _STRAIGHT_PIXELS * pixel / camera.focal_length


def _longest_edge(rays: np.ndarray, outward: np.ndarray, tolerance: float) -> np.ndarray | None:
    """The outward normal of the plane through the lens that holds the most points."""
    chords = np.concatenate([np.cross(rays, np.roll(rays, -step, axis=0)) for step in _CHORDS])
    planes = unit(chords) * np.sign((chords * np.tile(outward, (len(_CHORDS), 1))).sum(axis=1, keepdims=True))
    is_on = (np.abs(planes @ rays.T) < tolerance) & (planes @ outward.T > 0.9) & (lengths(chords) > 0)[:, None]
    if is_on.sum(axis=1).max(initial=0) < _FEWEST_POINTS:
        return None
    chosen = is_on[is_on.sum(axis=1).argmax()]
    plane = np.linalg.svd(rays[chosen], full_matrices=False)[2][2]
    return plane * np.sign(outward[chosen].mean(axis=0) @ plane)
