"""What a contour leaves open about a pose."""

from collections.abc import Sequence

import numpy as np

from ..instruments.linkage import Linkage, Pose
from ..transforms import inverse, lengths, twist_of
from .settling import Comparison, Settled

SPIN, MIRRORED, HIDDEN, DISTANCE, POOR = "spin", "mirrored jaws", "hidden tip", "distance", "poor fit"
EXPLANATIONS = {
    SPIN: "another spin about the shaft fits as well",
    MIRRORED: "the jaws fit as well pointing another way, such as towards the lens and not away from it",
    HIDDEN: "the tip is hidden or outside the picture, so its place along the shaft is a guess",
    DISTANCE: "too little of the shaft shows to fix its distance and tilt",
    POOR: "the model does not match the contour, so check the instrument, its units and the camera",
}
_AS_GOOD = (1.2, 0.05)
"""A factor on the best cost, and pixels."""
_OTHER_SPIN = np.radians(25)
_OTHER_PLACE_RADII = 0.75
_LOOSE_RADIANS = np.radians(15)
_LOOSE_SHARE = 0.04
_POOR_IOU = 0.8
_SHOWING_RADII = 2.0
"""Of outline, that jaws must have to count as seen."""
_MISMATCH_RADII = 0.12


def rivals_of(best: Settled, others: Sequence[Settled], linkage: Linkage, pixel: float) -> list[Settled]:
    """Those that fit about as well, and differ from it and from each other."""
    kept = [best]
    for other in sorted(others, key=lambda one: one.cost):
        is_as_good = other.cost < _AS_GOOD[0] * best.cost + _AS_GOOD[1] * pixel
        if is_as_good and all(_difference(linkage, other.pose, one.pose) for one in kept):
            kept.append(other)
    return kept[1:]


def ambiguities(
    best: Settled, rivals: Sequence[Settled], iou: float, linkage: Linkage, comparison: Comparison
) -> list[str]:
    found = {_difference(linkage, best.pose, rival.pose) for rival in rivals}
    vague = np.diag(np.where(np.arange(len(best.information)) < 3, 1e-6, 0.1))
    deviations = np.sqrt(np.linalg.inv(best.information + vague).diagonal())
    if deviations[5] > _LOOSE_RADIANS:
        found.add(SPIN)
    if _is_tip_hidden(best.pose, linkage, comparison):
        found.add(HIDDEN)
    elif lengths(deviations[:3]) > _LOOSE_SHARE * lengths(best.pose.tip) or deviations[3:5].max() > _LOOSE_RADIANS:
        found.add(DISTANCE)
    if iou < _POOR_IOU:
        found.add(POOR)
    return [name for name in EXPLANATIONS if name in found]


def _difference(linkage: Linkage, one: Pose, other: Pose) -> str:
    between = inverse(one.camera_from_tip) @ other.camera_from_tip
    if between[2, 2] < np.cos(_LOOSE_RADIANS):
        return DISTANCE
    apart = lengths(_ends(linkage, one)[:, None] - _ends(linkage, other)).min(axis=1).max()
    if len(linkage.parts) > 1 and apart > _OTHER_PLACE_RADII * linkage.radius + lengths(one.tip - other.tip):
        return MIRRORED
    return SPIN if abs(twist_of(between)[5]) > _OTHER_SPIN else ""


def _ends(linkage: Linkage, pose: Pose) -> np.ndarray:
    """Where each part ends, in the camera's frame. At rest they all lie along the axis."""
    ends = [(0, 0, part.vertices[:, 2].max(), 1) for part in linkage.parts]
    return np.einsum("pij,pj->pi", linkage.camera_from_parts(pose), ends)[:, :3]


def _is_tip_hidden(pose: Pose, linkage: Linkage, comparison: Comparison) -> bool:
    """It is outside the picture, or behind its own shaft, or the shaft fits where the end of the contour does not."""
    camera, view = comparison.camera, comparison.view
    is_last = ~np.isin(linkage.body_of_part, linkage.parent_of_joint)
    matches = comparison.matches(linkage, pose, 2 * comparison.pixel)
    if matches is None or not view.aperture.holds(camera.project(_ends(linkage, pose)[is_last])).all():
        return True
    radius = linkage.radius * camera.focal_length / lengths(pose.tip)
    outline = linkage.silhouette(camera, pose).outline()
    if lengths(outline.stops - outline.starts)[is_last[outline.parts]].sum() < _SHOWING_RADII * radius:
        return True
    is_head = (matches.points - pose.tip) @ pose.direction > -linkage.radius
    if not is_head.any() or is_head.all():
        return not is_head.any()
    head, shaft = (np.mean(matches.distances[where]) for where in (is_head, ~is_head))
    return bool(head > 2 * shaft + _MISMATCH_RADII * radius)
