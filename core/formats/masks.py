"""A folder of masks, each named by its frame's number."""

import re
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from ..errors import UserError
from ..files import files_in
from ..labels import Piece
from ..pictures import PICTURE_SUFFIXES, read_picture, write_png
from ..raster import mask_of, pieces_of

Outlines = Mapping[int, tuple[Piece, ...]]


def read_masks(folder: Path, size: tuple[int, int]) -> Outlines:
    """The instrument is whatever differs from the background, so white on black, 0 and 1, and colours all do."""
    outlines = {}
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder of masks. Check the path.")
    for path in files_in(folder, PICTURE_SUFFIXES):
        numbers, picture = re.findall(r"[0-9]{1,12}", path.stem), read_picture(path, cv2.IMREAD_UNCHANGED)
        if not numbers or int(numbers[-1]) in outlines:
            raise UserError(f"{path} needs a frame number of its own in its name, such as 000123.png.")
        if picture.shape[1::-1] != size:
            raise UserError(f"{path} is {picture.shape[1]}×{picture.shape[0]}, but its video is {size[0]}×{size[1]}.")
        outlines[int(numbers[-1])] = pieces_of(_foreground(picture))
    return {frame: pieces for frame, pieces in outlines.items() if pieces}


def write_masks(folder: Path, outlines: Outlines, size: tuple[int, int]) -> None:
    for frame, pieces in outlines.items():
        write_png(folder / f"{frame:06}.png", mask_of(pieces, size) * np.uint8(255))


def _foreground(picture: np.ndarray) -> np.ndarray:
    if picture.ndim == 3:
        is_cut_out = picture.shape[2] == 4 and picture[..., 3].min() < picture[..., 3].max()
        picture = picture[..., 3] if is_cut_out else picture[..., :3].max(axis=2)
    bright = picture > (int(picture.min()) + int(picture.max())) / 2
    # An instrument never takes up most of the picture's rim, so if the bright part does, it is the background.
    return ~bright if np.concatenate([bright[0], bright[-1], bright[:, 0], bright[:, -1]]).mean() > 0.6 else bright
