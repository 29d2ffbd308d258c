"""A pose as the network's channels: x, y, z, two tilts, the spin, and then each joint.

They say how the instrument looks and not where it is: the tip's pixel, its apparent size, and its turn against the ray
to it. So they mean the same anywhere in the picture, and through another lens.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from ...calibration.camera import Camera
from ...calibration.instruments.linkage import ALONG, Linkage, Pose
from ...calibration.transforms import assembled, lengths, unit

SPIN = 5
_WEIGHTS, _JOINT_WEIGHT = (1, 1, 1.5, 2, 2, 0.1), 0.1
_USUAL_WIDTH_SHARE = 0.12
_PER_LOG_DISTANCE, _PER_TILT, _PER_JOINT_RANGE = 4.0, 2.0, 4.0
"""These give each channel a spread of about one."""


def channel_weights(linkage: Linkage) -> list[float]:
    return [*_WEIGHTS, *[_JOINT_WEIGHT] * len(linkage.freedoms)]


def channels_of(pose: Pose, linkage: Linkage, camera: Camera) -> np.ndarray:
    turn = _swing(pose.tip).inv() * Rotation.from_matrix(pose.camera_from_tip[:3, :3])
    tilt = _swing(turn.apply(ALONG))
    distance = np.log(lengths(pose.tip) / _usual_distance(linkage, camera)) * _PER_LOG_DISTANCE
    joints = (pose.angles - linkage.limits.mean(axis=1)) / _ranges(linkage) * _PER_JOINT_RANGE
    spin = (tilt.inv() * turn).as_rotvec()[2]
    return np.array([*camera.project(pose.tip), distance, *tilt.as_rotvec()[:2] * _PER_TILT, spin, *joints])


def pose_of(channels: np.ndarray, linkage: Linkage, camera: Camera) -> Pose:
    tip = camera.rays(channels[:2]) * _usual_distance(linkage, camera) * np.exp(channels[2] / _PER_LOG_DISTANCE)
    tilt, spin = Rotation.from_rotvec([[*channels[3:SPIN] / _PER_TILT, 0], ALONG * channels[SPIN]])
    angles = linkage.limits.mean(axis=1) + channels[SPIN + 1 :] / _PER_JOINT_RANGE * _ranges(linkage)
    return Pose(assembled((_swing(tip) * tilt * spin).as_matrix(), tip), angles.clip(*linkage.limits.T))


def _swing(direction: np.ndarray) -> Rotation:
    """The shortest turn from z to there."""
    axis = np.cross(ALONG, direction)
    return Rotation.from_rotvec(unit(axis) * np.arctan2(lengths(axis), direction[2]))


def _usual_distance(linkage: Linkage, camera: Camera) -> float:
    return 2 * linkage.radius * camera.focal_length / (_USUAL_WIDTH_SHARE * max(camera.frame))


def _ranges(linkage: Linkage) -> np.ndarray:
    return np.maximum(np.ptp(linkage.limits, axis=1), 1e-9)
