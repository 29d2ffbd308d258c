"""The paper's measures: detected rate, mAP, translation error and centre-line angle error. Also the IoU."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.words import counted
from ..instruments.linkage import Linkage, Pose
from ..transforms import lengths
from .detections import STAGES, Detection
from .examples import Truth, box_overlaps

_SAME_BOX_IOU = 0.5
_STAGE_TITLES = {"network": "The network alone", "refined": "Refined on its mask", "smoothed": "And smoothed"}


def errors_between(pose: Pose, truth: Pose) -> tuple[np.ndarray, np.ndarray]:
    """Millimetres at the tip, and degrees between the centre lines. Of one pair or of stacks."""
    sine, cosine = lengths(np.cross(pose.direction, truth.direction)), (pose.direction * truth.direction).sum(axis=-1)
    return lengths(pose.tip - truth.tip), np.degrees(np.arctan2(sine, cosine))


def summary_of(scores: dict[str, Any]) -> list[str]:
    instruments = counted(scores["instruments"], "instrument")
    lines = [f"Detected {scores['detected_rate']:.0f}% of {instruments}, mAP {scores['map']:.0f}%."]
    for stage in (stage for stage in STAGES if stage in scores):
        own = scores[stage]
        errors = f"{own['translation_mm']:.2f} mm, {own['centre_line_deg']:.1f}°, " if "translation_mm" in own else ""
        lines.append(f"{_STAGE_TITLES[stage]}: {errors}IoU {own['iou']:.3f}")
    return lines


class Tally:
    """An instrument is detected if a confident box overlaps its own by half. Errors are those of the detected."""

    def __init__(self, linkage: Linkage, threshold: float, stages: Sequence[str]) -> None:
        self._linkage, self._threshold, self._stages = linkage, threshold, stages
        self._pictures = self._instruments = 0
        self._guesses: list[tuple[float, bool]] = []
        self._measures: dict[tuple[str, str], list[float]] = defaultdict(list)

    def add(self, truth: Truth, found: Sequence[Detection]) -> None:
        boxes = np.array([truth.box(place) for place in range(len(truth.poses))]).reshape(-1, 4)
        is_free = boxes[:, 2] > boxes[:, 0]
        self._pictures, self._instruments = self._pictures + 1, self._instruments + int(is_free.sum())
        for one in sorted(found, key=lambda one: -one.confidence):
            overlaps = box_overlaps(one.box, boxes)[0] * is_free
            is_right = bool(overlaps.max(initial=0) >= _SAME_BOX_IOU)
            self._guesses.append((one.confidence, is_right))
            if is_right:
                is_free[overlaps.argmax()] = False
                if one.confidence >= self._threshold:
                    self._measure(truth, int(overlaps.argmax()), one)

    def scores(self) -> dict[str, Any]:
        """Rates in percent. For each stage, medians, and means under `_mean`."""
        confidences, is_right = np.reshape(sorted(self._guesses, key=lambda guess: -guess[0]), (-1, 2)).T
        precisions = np.maximum.accumulate((is_right.cumsum() / np.arange(1, len(is_right) + 1))[::-1])[::-1]
        is_confident, share = confidences >= self._threshold, 100 / max(self._instruments, 1)
        scores: dict[str, Any] = {
            "pictures": self._pictures,
            "instruments": self._instruments,
            "detected_rate": float(is_right @ is_confident * share),
            "false_detections": int((1 - is_right) @ is_confident),
            "map": float(is_right @ precisions * share),
        }
        for (stage, name), values in self._measures.items():
            scores.setdefault(stage, {}).update(
                {name: float(np.median(values)), f"{name}_mean": float(np.mean(values))}
            )
        return scores

    def _measure(self, truth: Truth, place: int, one: Detection) -> None:
        own, true_pose = truth.mask == place + 1, truth.poses[place]
        is_open = truth.aperture.mask & (own | (truth.mask == 0))
        for stage in self._stages:
            pose = one.after(stage)
            if true_pose:
                for name, error in zip(
                    ("translation_mm", "centre_line_deg"), errors_between(pose, true_pose), strict=True
                ):
                    self._measures[stage, name].append(float(error))
            covered = self._linkage.silhouette(truth.camera, pose).mask() & is_open
            self._measures[stage, "iou"].append(np.count_nonzero(covered & own) / np.count_nonzero(covered | own))
