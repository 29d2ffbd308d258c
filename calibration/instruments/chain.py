"""An instrument's rigid bodies and joints as its file gives them, at rest and in the root's frame."""

from dataclasses import dataclass, field

import numpy as np
import trimesh

from ..transforms import Transform


@dataclass(frozen=True, slots=True, eq=False)
class Joint:
    """Joint n moves body n + 1. Body 0 is the root's."""

    driver: str
    """Its own name, or that of the joint which it mimics."""
    parent: int
    point: np.ndarray
    axis: np.ndarray
    limits: tuple[float, float]
    """Of its driver."""
    ratio: float = 1.0
    is_sliding: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Chain:
    bodies: list[trimesh.Trimesh]
    joints: list[Joint] = field(default_factory=list)
    """Each comes after its parent's."""
    set_joints: dict[str, float] = field(default_factory=dict)
    """As a calibration has them."""
    mounted_from_bodies: dict[int, Transform] = field(default_factory=dict)
    """From each body at rest to its place as set, in the frame that the calibration's marker_from_tip refers to."""
