"""Runs the network, and turns its anchors into instruments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ...calibration.camera import Camera
from ...calibration.poses.detections import Detection
from ...calibration.poses.examples import box_overlaps
from ..inference import Batcher
from .channels import SPIN, pose_of
from .model import PoseModel
from .network import Outputs

_LEAST_CONFIDENCE = 0.05
_SAME_BOX_IOU = 0.45
_SAME_TIP_SHARE = 0.15
"""Of the picture. Two instruments that cross have much the same box, but not the same tip."""
_MOST_DETECTIONS = 6
_BATCH_ON_A_CPU = 8


@dataclass(frozen=True, slots=True, eq=False)
class Seen:
    detections: list[Detection]
    """The most confident first, doubtful ones included."""
    mask: np.ndarray | None
    """From −0.5 to 0.5, and above zero on any instrument."""


class Detector:
    def __init__(self, model: PoseModel, device: torch.device) -> None:
        self._linkage, self._network = model.linkage, model.network.to(device).to(memory_format=torch.channels_last)
        self._network.eval()
        self.batcher = Batcher(device, _BATCH_ON_A_CPU, is_mixed=device.type == "cuda")

    def __call__(self, pictures: Sequence[np.ndarray], camera: Camera) -> list[Seen]:
        return [one for outputs in self.batcher(self._network, np.stack(pictures)) for one in self._in(outputs, camera)]

    @torch.inference_mode()
    def _in(self, outputs: Outputs, camera: Camera) -> list[Seen]:
        channels = torch.cat([outputs.anchors.absolute(outputs.poses[..., :2]), outputs.poses[..., 2:]], -1)
        parts = (
            one.cpu().numpy() for one in (outputs.logits.sigmoid(), outputs.anchors.boxes_at(outputs.boxes), channels)
        )
        masks = [None] * len(channels) if outputs.mask is None else (outputs.mask.sigmoid() - 0.5).cpu().numpy()
        return [Seen(self._gathered(camera, *own), mask) for *own, mask in zip(*parts, masks, strict=True)]

    def _gathered(self, camera: Camera, scores: np.ndarray, boxes: np.ndarray, channels: np.ndarray) -> list[Detection]:
        """Suppresses all but the best of each instrument's anchors, and lets the others vote on its values."""
        found: list[Detection] = []
        boxes = boxes.clip(-0.5, np.tile(camera.frame, 2) - 0.5)
        left = np.flatnonzero(scores >= _LEAST_CONFIDENCE)
        while len(left) and len(found) < _MOST_DETECTIONS:
            best = left[scores[left].argmax()]
            overlaps = box_overlaps(boxes[best], boxes[left])[0]
            is_near = np.hypot(*(channels[left, :2] - channels[best, :2]).T) < _SAME_TIP_SHARE * max(camera.frame)
            is_voter = (is_near & (overlaps > _SAME_BOX_IOU)) | (left == best)
            voters, votes = left[is_voter], scores[left[is_voter]].astype(float) ** 2
            voted = np.average(channels[voters], 0, votes)
            voted[SPIN] = channels[best, SPIN]
            box = np.average(boxes[voters], 0, votes)
            found.append(Detection(float(scores[best]), box, pose_of(voted, self._linkage, camera)))
            left = left[~is_voter & (overlaps <= _SAME_BOX_IOU)]
        return found
