"""What stands behind the instruments in one picture."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ...core.pictures import read_picture

_SHARE_UNRELATED = 0.25


@dataclass(frozen=True, slots=True)
class Backdrops:
    own: Sequence[Path]
    """From the user's videos."""
    unrelated: Sequence[Path]

    def draw(self, size: tuple[int, int], switches: Collection[str], random: np.random.Generator) -> np.ndarray:
        """RGB, from 0 to 1."""
        paths = self.own
        if not paths or ("unrelated" in switches and random.random() < _SHARE_UNRELATED):
            paths = self.unrelated
        bgr = read_picture(paths[int(random.integers(len(paths)))]) if paths else _clutter(max(size), random)
        if "backgrounds" not in switches:
            return cv2.resize(bgr, size, interpolation=cv2.INTER_AREA)[..., ::-1] / np.float32(255)
        return _tinted(_turned(bgr, size, random)[..., ::-1] / np.float32(255), random)


def shadowed(backdrop: np.ndarray, silhouettes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A soft, shifted copy of the silhouettes. A real shadow beside a dark shaft is easily taken for part of it."""
    side = max(silhouettes.shape)
    shift = np.column_stack([np.eye(2), random.normal(0, 0.04 * side, 2)])
    shadow = cv2.warpAffine(
        silhouettes.astype(np.float32), shift, silhouettes.shape[::-1], borderMode=cv2.BORDER_REPLICATE
    )
    shadow = cv2.GaussianBlur(shadow, (0, 0), random.uniform(0.004, 0.03) * side)
    return backdrop * (1 - random.uniform(0, 0.55) * shadow)[..., None]


def _turned(picture: np.ndarray, size: tuple[int, int], random: np.random.Generator) -> np.ndarray:
    side = round(max(size) * random.uniform(0.8, 1.8))
    picture = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), random.uniform(0, 360), 1)
    turn[:, 2] += (np.array(size) - side) / 2 + random.normal(0, side / 8, 2)
    return cv2.warpAffine(picture, turn, size, borderMode=cv2.BORDER_REFLECT)


def _tinted(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """With the uneven light of an endoscope."""
    uneven = cv2.resize(random.normal(0, 0.22, (3, 3)), picture.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return (picture * np.exp(uneven[..., None] + random.normal(0, 0.12, 3))).clip(0, 1).astype(np.float32)


def _clutter(side: int, random: np.random.Generator) -> np.ndarray:
    """Shapes of all sizes on top of each other, which have the statistics of a photograph."""
    base, variety = random.uniform(30, 190) + random.normal(0, 40, 3), random.uniform(5, 70)
    picture = np.full((2 * side, 2 * side, 3), base.clip(0, 255), np.uint8)
    for reach in np.sort(side * random.uniform(0.2, 0.9, random.integers(10, 150)) ** 2)[::-1]:
        colour = (base + random.normal(0, variety, 3)).clip(0, 255).tolist()
        box = (
            random.uniform(0, 2 * side, 2).tolist(),
            random.uniform(1, 3 * reach + 2, 2).tolist(),
            random.uniform(0, 180),
        )
        if random.random() < 0.7:
            cv2.ellipse(picture, box, colour, -1)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), colour)
    cells = round(side * random.uniform(0.2, 1))
    grain = cv2.resize(random.normal(1, random.uniform(0, 0.15), (cells, cells)), picture.shape[:2])
    return cv2.convertScaleAbs(cv2.GaussianBlur(picture, (0, 0), random.uniform(0.5, 3)) * grain[..., None])
