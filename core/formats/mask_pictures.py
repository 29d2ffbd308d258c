"""What a mask's pixels stand for."""

import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ..errors import UserError
from ..numbered_pictures import pictures_in
from ..pictures import read_picture

WHOLE = 255
"""The value of the instrument in a mask that only tells it from the background."""
_IS_COLOUR = 1 << 24
_MOST_COLOURS = 64
_FOR_FRAMES = re.compile(r"(jpeg)?images?|frames?|imgs?(_dir)?|pictures?", re.IGNORECASE)


def name_of(value: int) -> str:
    return f"Class {value}" if value < _IS_COLOUR else f"Class #{value - _IS_COLOUR:06x}"


def holds_masks(folder: Path) -> bool:
    """The frames that come with other formats can be plain enough to pass for masks, so their place counts too."""
    names = sorted(pictures_in(folder))
    if not names or _FOR_FRAMES.fullmatch(folder.name) or (folder / names[0]).with_suffix(".json").exists():
        return False
    try:
        return all(values_in(folder / name) is not None for name in names[:: -(-len(names) // 3)])
    except UserError:
        return False


def values_in(path: Path) -> np.ndarray | None:
    """A number for each pixel, and 0 for the background. None if it is no mask, but a photograph."""
    picture = read_picture(path, cv2.IMREAD_UNCHANGED)
    with Image.open(path) as image:
        if image.mode == "P":
            picture = np.array(image)
    if picture.ndim == 3:
        is_cut_out = picture.shape[2] == 4 and picture[..., 3].min() < picture[..., 3].max()
        is_grey = not np.ptp(picture[..., :3], axis=2).any()
        picture = picture[..., 3] if is_cut_out else picture[..., 0] if is_grey else picture[..., :3]
    values = (
        picture @ np.array([1, 1 << 8, 1 << 16]) + _IS_COLOUR * picture.any(axis=2) if picture.ndim == 3 else picture
    )
    runs = values.ravel()[np.append(True, values.ravel()[1:] != values.ravel()[:-1])]
    if len(np.unique(runs)) <= _MOST_COLOURS and not _is_soft(values, runs):
        return _without_background(values)
    level = (picture.max(axis=2) if picture.ndim == 3 else picture).astype(np.float32)
    level = (level - level.min()) / np.ptp(level)
    is_two_toned = (np.abs(level - 0.5) > 0.44).mean() > 0.9
    return _without_background((level > 0.5) * np.uint8(WHOLE)) if is_two_toned else None


def _is_soft(values: np.ndarray, runs: np.ndarray) -> bool:
    """Smoothing and JPEG leave many shades that are each a pixel wide."""
    is_between = (values != values.min()) & (values != values.max())
    return len(np.unique(runs)) > 3 and is_between.sum() < 2 * np.count_nonzero(
        (runs != values.min()) & (runs != values.max())
    )


def _without_background(values: np.ndarray) -> np.ndarray:
    """An instrument never takes up most of the picture's rim, so what does is the background, even if it is white."""
    shades, counts = np.unique(np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]]), return_counts=True)
    background = shades[counts.argmax()]
    if not background or (counts.max() <= 0.6 * counts.sum() and not values.min()):
        return values
    return np.where(values == background, 0, np.where(values == 0, WHOLE, values))
