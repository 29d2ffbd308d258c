"""A pose as it is written for other programs."""

from typing import Any

from ..instruments.linkage import Linkage, Pose


def described(linkage: Linkage, pose: Pose) -> dict[str, Any]:
    return {
        "camera_from_instrument": (pose.camera_from_tip @ linkage.tip_from_root).tolist(),
        "joints": linkage.joints_at(pose.angles),
        "camera_from_tip": pose.camera_from_tip.tolist(),
        "gripper": linkage.gripper_at(pose.angles),
    }
