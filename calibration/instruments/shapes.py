"""Instruments made from a few dimensions. The tip is the origin, and the shaft runs back along −z."""

import numpy as np
import trimesh

from ..setup import Shape

_SIDES = 40


def surface_of(shape: Shape) -> trimesh.Trimesh:
    radius = shape.diameter / 2
    if not shape.jaw_length:
        profile = [(0, -shape.length), (radius, -shape.length), (radius, -shape.taper_length), (0, 0)]
        return trimesh.creation.revolve(profile, sections=_SIDES)
    half_angle = np.radians(shape.jaw_opening) / 2
    hinge = -shape.jaw_length * np.cos(half_angle)
    parts = [trimesh.creation.cylinder(radius, segment=[(0, 0, -shape.length), (0, 0, hinge)], sections=_SIDES)]
    for side in (-1, 1):
        jaw = trimesh.creation.box(
            bounds=[
                (min(side, 0) * radius * 0.6, -radius * 0.6, 0),
                (max(side, 0) * radius * 0.6, radius * 0.6, shape.jaw_length),
            ]
        )
        jaw.apply_transform(trimesh.transformations.rotation_matrix(side * half_angle, (0, 1, 0)))
        parts.append(jaw.apply_translation((0, 0, hinge)))
    return trimesh.util.concatenate(parts)
