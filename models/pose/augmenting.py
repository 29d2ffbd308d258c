"""The paper's augmentations. Each gives an example whose labels still fit its picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from ...calibration.camera import Camera
from ...calibration.instruments.linkage import Pose
from ...calibration.poses.examples import Example
from ...calibration.transforms import Transform, moved, of_twist

_MOST_DEGREES, _SHARE_TURNED = 15, 0.8
_STEPS_A_DEGREE = 2
Augmentation = Callable[[Example, np.random.Generator], Example]


def contrast(example: Example, random: np.random.Generator) -> Example:
    """And brightness."""
    gain, power = np.exp(random.uniform(-0.4, 0.3)), np.exp(random.uniform(-0.35, 0.45))
    table = (255 * gain * np.linspace(0, 1, 256) ** power).clip(0, 255).astype(np.uint8)
    return replace(example, picture=cv2.LUT(np.ascontiguousarray(example.picture), table))


def hue_and_saturation(example: Example, random: np.random.Generator) -> Example:
    hue, saturation, value = cv2.split(cv2.cvtColor(example.picture, cv2.COLOR_RGB2HSV_FULL))
    hue += np.uint8(round(random.normal(0, 10)) % 256)
    saturation = cv2.convertScaleAbs(saturation, alpha=np.exp(random.uniform(-0.5, 0.35)))
    return replace(example, picture=cv2.cvtColor(cv2.merge([hue, saturation, value]), cv2.COLOR_HSV2RGB_FULL))


def noise(example: Example, random: np.random.Generator) -> Example:
    grain = random.standard_normal(example.picture.shape, np.float32) * np.float32(7 * random.random() ** 2)
    return replace(example, picture=(example.picture + grain + 0.5).clip(0, 255).astype(np.uint8))


def rotation(example: Example, random: np.random.Generator) -> Example:
    """About the optical axis, through the real lens. What comes in from beyond the picture is black."""
    if random.random() >= _SHARE_TURNED:
        return example
    steps = _MOST_DEGREES * _STEPS_A_DEGREE
    turn, sources = _turning(example.camera, int(random.integers(-steps, steps + 1)))

    def turned(plane: np.ndarray, method: int) -> np.ndarray:
        return cv2.remap(plane, sources, None, method)

    inside = example.aperture.mask
    return replace(
        example,
        picture=turned(example.picture, cv2.INTER_LINEAR) * inside[..., None],
        mask=turned(example.mask, cv2.INTER_NEAREST) * inside,
        coverage=turned(example.coverage, cv2.INTER_LINEAR) * inside,
        poses=[pose and Pose(turn @ pose.camera_from_tip, pose.angles) for pose in example.poses],
    )


AUGMENTATIONS: dict[str, Augmentation] = {one.__name__: one for one in (rotation, contrast, hue_and_saturation, noise)}


@lru_cache(256)
def _turning(camera: Camera, steps: int) -> tuple[Transform, np.ndarray]:
    """The turn, and where each pixel was before it."""
    turn = of_twist(np.array([0, 0, 0, 0, 0, np.radians(steps / _STEPS_A_DEGREE)]))
    return turn, camera.project(moved(turn.T, camera.pixel_rays)).astype(np.float32)
