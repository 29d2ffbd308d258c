"""Given the shaft's axis, tries a few thousand spins and joint angles at once, with points in place of meshes."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.stats import qmc

from ...core.raster import mask_of
from ..camera import Camera
from ..instruments.linkage import ALONG, Linkage, Pose
from ..instruments.shaft import surface_points
from ..transforms import Transform, assembled, lengths, of_twist, unit
from ..views import View
from .shaft_edges import Axis

_POINTS = 128
_CONTOUR_POINTS = 72
_TRIALS_PER_JOINTS = {0: 32, 1: 256, 2: 1024}
_MOST_TRIALS = 2048
_COMPARED_IN_FULL = 256
_RADII_OF_SHAFT = 3.0
_LOOK_AHEAD = 0.015
"""Radians."""
_ALIKE_RADII = 0.55


class HeadSearch:
    """The head is all that is not plain shaft."""

    def __init__(self, linkage: Linkage) -> None:
        self._radius = linkage.radius
        count = _TRIALS_PER_JOINTS.get(len(linkage.limits), _MOST_TRIALS)
        shares = qmc.Sobol(2 + len(linkage.limits), seed=0).random(count)
        self._spins = of_twist(np.outer(2 * np.pi * shares[:, 0], np.append(np.zeros(3), ALONG)))
        # Wrists are more often near straight than at their limits.
        leaning = 0.5 + np.arcsin(2 * shares[:, 2:] - 1) / np.pi
        self._angles = linkage.limits[:, 0] + leaning * np.ptp(linkage.limits, axis=1)
        points, bodies = _head_points(linkage)
        self._overhangs = shares[:, 1] * np.ptp(points[:, 2])
        placed = (self._spins[:, None] @ linkage.bodies(self._angles))[:, :, :3].astype(np.float32)
        self._points = np.einsum("tpij,pj->tpi", placed[:, bodies], np.insert(points, 3, 1, axis=1).astype(np.float32))

    def starts(self, camera: Camera, view: View, axes: Sequence[Axis], count: int) -> list[Pose]:
        """The most promising poses that differ from one another, the best first."""
        is_outside = ~mask_of(view.pieces, view.aperture.size) & view.aperture.mask
        outside = cv2.distanceTransform(is_outside.view(np.uint8), cv2.DIST_L2, 3)
        # A few axes get every trial, and many get a share each. Sobol's first points are evenly spread too.
        trials = slice(max(len(self._points) * 2 // max(len(axes), 2), 32))
        tried = [self._try(camera, view, axis, outside, trials) for axis in axes]
        costs, poses, places = map(np.concatenate, zip(*tried, strict=True))
        chosen: list[Pose] = []
        while len(chosen) < count and np.isfinite(costs).any():
            best = costs.argmin()
            chosen.append(Pose(poses[best], self._angles[places[best]]))
            apart = lengths(self._points[places] - self._points[places[best]]).mean(axis=1)
            is_on_its_axis = poses[:, :3, 2] @ poses[best, :3, 2] > 0.99
            costs[is_on_its_axis & (apart < _ALIKE_RADII * self._radius)] = np.inf
        return chosen

    def _try(
        self, camera: Camera, view: View, axis: Axis, outside: np.ndarray, trials: slice
    ) -> tuple[np.ndarray, Transform, np.ndarray]:
        """The cost in pixels, the pose and the number of each of the better trials."""
        sideways = unit(np.cross(axis.direction, axis.point))
        rotation = np.column_stack([sideways, np.cross(axis.direction, sideways), axis.direction])
        contour = view.points[:: -(-len(view.points) // _CONTOUR_POINTS)]
        rays, towards = camera.rays(view.points), unit(np.cross(sideways, axis.direction))
        towards *= np.sign(towards @ axis.point)
        first = np.arctan2(rays @ axis.direction, rays @ towards).argmax()
        # Each trial slides along the shaft until it touches the plane that the contour's foremost point lies in.
        front = unit(np.cross(sideways, rays[first]))
        front *= np.sign(front @ axis.direction)
        points = self._points[trials] @ rotation.T.astype(np.float32)
        slides = -((points @ front).max(axis=1) + axis.point @ front) / max(front @ axis.direction, 1e-3)
        if not view.aperture.holds(camera.project(rays[first] + _LOOK_AHEAD * front)):
            slides += self._overhangs[trials]  # the head goes on beyond the rim, by any amount
        tips = axis.point + slides[:, None] * axis.direction

        pixels = camera.project(points[:, : _POINTS // 3] + tips[:, None].astype(np.float32))
        places = np.argsort(_looked_up(outside, pixels).mean(axis=1))[:_COMPARED_IN_FULL]
        pixels = camera.project(points[places] + tips[places, None]).astype(np.float32)
        per_mm = camera.focal_length / max(float(np.median(lengths(tips))), 1)
        passing = np.abs(unit(np.cross(camera.rays(contour), axis.direction)) @ axis.point)
        from_shaft = np.abs(passing - self._radius) * per_mm
        pixels, near = pixels - contour[0].astype(np.float32), (contour - contour[0]).astype(np.float32)
        squares = ((pixels**2).sum(axis=2)[..., None] - 2 * pixels @ near.T).min(axis=1) + (near**2).sum(axis=1)
        uncovered = np.minimum(np.sqrt(np.maximum(squares, 0)), from_shaft).mean(axis=1)
        costs = uncovered + _looked_up(outside, pixels + contour[0]).mean(axis=1)
        return costs, assembled(rotation, tips[places]) @ self._spins[places], places


def _looked_up(picture: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    return cv2.remap(picture, pixels.astype(np.float32), None, cv2.INTER_NEAREST, borderValue=(0,))


def _head_points(linkage: Linkage) -> tuple[np.ndarray, np.ndarray]:
    """Points at rest, and their bodies. Each is the furthest from those before it, so any first few are well spread."""
    points = [np.vstack([surface_points(part, 4000)[0], part.vertices]) for part in linkage.parts]
    bodies = np.repeat(linkage.body_of_part, list(map(len, points)))
    everything = np.concatenate(points)
    shaft = everything[bodies == 0]
    is_bent = (np.hypot(shaft[:, 0], shaft[:, 1]) > 1.3 * linkage.radius) & (shaft[:, 2] > -12 * linkage.radius)
    rear = min(shaft[:, 2].max() - _RADII_OF_SHAFT * linkage.radius, shaft[is_bent, 2].min(initial=np.inf))
    everything, bodies = everything[everything[:, 2] > rear], bodies[everything[:, 2] > rear]
    # Closed jaws lie against each other, and each needs points of its own.
    apart = np.column_stack([everything, bodies * linkage.radius])
    distances, chosen = everything[:, 2] + 1e6, []
    for _ in range(_POINTS):
        chosen.append(distances.argmax())
        distances = np.minimum(distances, lengths(apart - apart[chosen[-1]]))
    return everything[chosen], bodies[chosen]
