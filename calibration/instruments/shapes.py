"""Instruments made from a few dimensions. The tip is the origin, and the shaft runs back along −z."""

import numpy as np
import trimesh

from ..setup import Shape
from .chain import Chain, Joint

_SIDES = 40
_WIDEST_OPENING = np.radians(150)


def surface_of(shape: Shape) -> trimesh.Trimesh:
    chain = chain_of(shape)
    for joint, jaw in zip(chain.joints, chain.bodies[1:], strict=True):
        angle = joint.ratio * chain.set_joints[joint.driver]
        jaw.apply_transform(trimesh.transformations.rotation_matrix(angle, joint.axis, joint.point))
    return trimesh.util.concatenate(chain.bodies)


def chain_of(shape: Shape) -> Chain:
    """With the jaws closed."""
    radius, opening = shape.diameter / 2, float(np.radians(shape.jaw_opening))
    if not shape.jaw_length:
        profile = [(0, -shape.length), (radius, -shape.length), (radius, -shape.taper_length), (0, 0)]
        return Chain([trimesh.creation.revolve(profile, sections=_SIDES)])
    hinge, half = np.array([0, 0, -shape.jaw_length * np.cos(opening / 2)]), radius * 0.6
    bodies, joints = [trimesh.creation.cylinder(radius, segment=[(0, 0, -shape.length), hinge], sections=_SIDES)], []
    for side in (-1, 1):
        bounds = [(min(side, 0) * half, -half, 0), (max(side, 0) * half, half, shape.jaw_length)]
        bodies.append(trimesh.creation.box(bounds=bounds + hinge))
        joints.append(Joint("gripper", 0, hinge, np.array([0.0, 1, 0]), (0.0, _WIDEST_OPENING), side / 2))
    return Chain(bodies, joints, set_joints={"gripper": opening})
