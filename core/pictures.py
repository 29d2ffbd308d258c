"""Picture files. They go through Python's own file functions, since OpenCV's fail on some names on Windows."""

from pathlib import Path

import cv2
import numpy as np

from .errors import UserError
from .files import write_whole

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp")


def read_picture(path: Path, mode: int = cv2.IMREAD_COLOR) -> np.ndarray:
    content = np.frombuffer(path.read_bytes(), np.uint8)
    picture = cv2.imdecode(content, mode) if len(content) else None
    if picture is None:
        raise UserError(f"{path} is damaged, or is not a picture.")
    return picture


def write_png(path: Path, bgr: np.ndarray) -> None:
    write_whole(path, cv2.imencode(".png", bgr)[1].tobytes())
