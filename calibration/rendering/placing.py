"""Random poses of the kind that an endoscope sees: the tip in view, and the shaft coming in from the side."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from ...core.errors import UserError
from ..camera import Camera
from ..instruments.linkage import GRIPPER, Linkage, Pose
from ..transforms import assembled, lengths, unit
from ..views import Aperture

_WIDTH_SHARES = (0.22, 0.06)
"""Of the picture, that the shaft's diameter takes at the nearest and the furthest tip."""
_DEGREES_FROM_THE_RAY = (20, 100)
_CLEAR_OF_THE_LENS_RADII = 3.0
_MOST_OVERLAP = 0.25
_ATTEMPTS = 300


def usual_distances(linkage: Linkage, camera: Camera) -> list[float]:
    return [2 * linkage.radius * camera.focal_length / (share * max(camera.frame)) for share in _WIDTH_SHARES]


def place(
    linkage: Linkage,
    camera: Camera,
    aperture: Aperture,
    distances: list[float],
    count: int,
    random: np.random.Generator,
) -> tuple[list[Pose], list[np.ndarray]]:
    """Their poses and silhouettes. They do not touch, and neither hides the other's tip."""
    for _ in range(_ATTEMPTS):
        poses = [_pose(linkage, camera, distances, random) for _ in range(count)]
        heads = camera.project(np.concatenate([_head(linkage, pose) for pose in poses]))
        passing = [lengths(np.cross(pose.tip, pose.direction)) for pose in poses]
        if min(passing) < _CLEAR_OF_THE_LENS_RADII * linkage.radius or not aperture.holds(heads).all():
            continue
        masks = [linkage.silhouette(camera, pose).mask() & aperture.mask for pose in poses]
        pairs = combinations(zip(poses, masks, strict=True), 2)
        if all(mask.any() for mask in masks) and all(_are_apart(linkage, camera, *pair) for pair in pairs):
            return poses, masks
    raise UserError(
        f"The instrument does not fit in the picture at {distances[0]:.0f} to {distances[1]:.0f} mm. "
        "Check the distances, the model's units and the camera."
    )


def _pose(linkage: Linkage, camera: Camera, distances: list[float], random: np.random.Generator) -> Pose:
    ray = camera.rays(random.uniform(0, 1, 2) * camera.frame)
    sideways, slant = unit(np.cross(ray, random.normal(size=3))), np.radians(random.uniform(*_DEGREES_FROM_THE_RAY))
    along = ray * np.cos(slant) + sideways * np.sin(slant)
    across = unit(np.cross(along, random.normal(size=3)))
    rotation = np.column_stack([across, np.cross(along, across), along])
    shares = [random.uniform(0, 0.85) if name == GRIPPER else random.beta(3, 3) for name in linkage.freedoms]
    angles = linkage.limits[:, 0] + shares * np.ptp(linkage.limits, axis=1)
    return Pose(assembled(rotation, ray * np.exp(random.uniform(*np.log(distances)))), angles)


def _head(linkage: Linkage, pose: Pose) -> np.ndarray:
    """The tip, and points a little way before and behind it."""
    return pose.tip + np.outer((-3, 0, 1.5), pose.direction) * linkage.radius


def _are_apart(linkage: Linkage, camera: Camera, *both: tuple[Pose, np.ndarray]) -> bool:
    (first, first_mask), (second, second_mask) = both
    for pose, other in ((first, second_mask), (second, first_mask)):
        x, y = camera.project(_head(linkage, pose)).round().astype(int).T
        if other[y, x].any():
            return False
    centre_lines = (pose.tip + np.outer(np.arange(-60, 5) * linkage.radius, pose.direction) for pose in (first, second))
    overlap = np.count_nonzero(first_mask & second_mask) / min(first_mask.sum(), second_mask.sum())
    return bool(overlap < _MOST_OVERLAP and cdist(*centre_lines).min() > 3 * linkage.radius)
