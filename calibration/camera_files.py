"""Intrinsics as OpenCV (YAML, XML, JSON), ROS and EndoVis write them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import cv2
import numpy as np
import yaml

from ..core.errors import AnswerNeeded, UserError
from ..core.files import write_whole
from ..core.formats.table import heading_key
from ..core.formats.text import read_text
from .camera import Camera

Fields = Mapping[str, Any]
_LARGEST_BYTES = 5_000_000
_MATRIX = ("cameramatrix", "k", "m", "mtx", "intrinsics", "intrinsicmatrix")
_DISTORTION = ("distortioncoefficients", "distcoeffs", "distcoeff", "distortion", "dist", "d")


class NotACamera(UserError):
    """The file is something else."""


def read_camera(path: Path, number: int | None = None) -> Camera:
    """`number` chooses in a file of several, counting from 0, which is the left one."""
    cameras = read_cameras(path)
    if number is None and len(cameras) > 1:
        remedy = "Choose with camera_number: 0 for the first or left one, and 1 for the other."
        raise AnswerNeeded(f"{path} holds {len(cameras)} cameras.", "camera_number", remedy)
    if not 0 <= (number or 0) < len(cameras):
        raise UserError(f"{path} has no camera number {number}. They count from 0.")
    return cameras[number or 0]


def read_cameras(path: Path) -> list[Camera]:
    try:
        fields = _fields(read_text(path, _LARGEST_BYTES))
        cameras = [
            camera for suffix in ("", "0", "1", "2") if (camera := _endovis(fields, suffix) or _opencv(fields, suffix))
        ]
    except (yaml.YAMLError, ElementTree.ParseError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise NotACamera(f"Cannot read the camera in {path}: {' '.join(str(error).split())}") from None
    if not cameras:
        raise NotACamera(f"{path} has no camera_matrix. EndoLab reads OpenCV's, ROS's and EndoVis's camera files.")
    return cameras


def write_camera(path: Path, camera: Camera, error: float) -> None:
    storage = cv2.FileStorage(
        ".xml" if path.suffix.lower() == ".xml" else ".yaml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY
    )
    storage.write("image_width", camera.frame[0])
    storage.write("image_height", camera.frame[1])
    storage.write("camera_matrix", camera.matrix)
    storage.write("distortion_coefficients", camera.distortion[None])
    storage.write("fisheye_model", int(camera.is_fisheye))
    storage.write("avg_reprojection_error", error)
    write_whole(path, storage.releaseAndGetString().encode())


def _fields(text: str) -> Fields:
    text = text.strip()
    if text.startswith("<"):
        root = ElementTree.fromstring(re.sub(r"^<\?xml.*?\?>", "", text))
        return {heading_key(node.tag): node.findtext("data") or node.text for node in root}
    if re.search(r"^\s*Camera-\d-F\s*:", text, re.MULTILINE | re.IGNORECASE):
        lines = (line.split("//")[0].partition(":") for line in text.splitlines())
        return {heading_key(key): value for key, _, value in lines}
    # OpenCV's first line is not YAML. The base loader leaves its tags alone, and every value as text.
    content = yaml.load(re.sub(r"^%YAML.*", "", text, flags=re.MULTILINE).expandtabs(2), yaml.BaseLoader)
    return {heading_key(key): value for key, value in content.items()} if isinstance(content, dict) else {}


def _numbers(fields: Fields, *keys: str) -> np.ndarray | None:
    for key in keys:
        if key in fields:
            value = fields[key].get("data", "") if isinstance(fields[key], dict) else fields[key]
            return np.array(value.split() if isinstance(value, str) else value, float).ravel()
    return None


def _size(fields: Fields) -> tuple[int, int] | None:
    sides = (_numbers(fields, f"image{side}", side) for side in ("width", "height"))
    width, height = (int(side[0]) if side is not None and len(side) else 0 for side in sides)
    return (width, height) if width > 0 and height > 0 else None


def _opencv(fields: Fields, suffix: str) -> Camera | None:
    matrix, distortion = (_numbers(fields, *(key + suffix for key in keys)) for keys in (_MATRIX, _DISTORTION))
    if matrix is None:
        return None
    if distortion is None:
        raise ValueError("it has no distortion_coefficients. For a lens with none, write five zeros.")
    model = str(fields.get("distortionmodel", "")).lower()
    if model not in ("", "plumb_bob", "rational_polynomial", "radtan", "equidistant", "fisheye"):
        raise ValueError(f"its distortion model, {model}, is not radial, rational or fisheye.")
    is_fisheye = model in ("equidistant", "fisheye") or str(fields.get("fisheyemodel", "")).strip().lower() in (
        "1",
        "true",
    )
    return _checked(Camera(matrix.reshape(3, 3), distortion, _size(fields), is_fisheye))


def _endovis(fields: Fields, suffix: str) -> Camera | None:
    focal, centre, distortion, skew = (_numbers(fields, f"camera{suffix}{part}") for part in ("f", "c", "k", "alpha"))
    if focal is None or centre is None or distortion is None:
        return None
    (fx, fy), (cx, cy) = focal, centre
    matrix = np.array([[fx, 0 if skew is None else skew.sum() * fx, cx], [0, fy, cy], [0, 0, 1]])
    return _checked(Camera(matrix, distortion, _size(fields)))


def _checked(camera: Camera) -> Camera:
    matrix, distortion = camera.matrix, camera.distortion
    if (
        not np.isfinite([*matrix.ravel(), *distortion]).all()
        or matrix[2].tolist() != [0, 0, 1]
        or min(*matrix.diagonal(), *matrix[:2, 2]) <= 0
    ):
        raise ValueError("its matrix is not of the form fx 0 cx, 0 fy cy, 0 0 1. It may be transposed.")
    if distortion[4 if camera.is_fisheye else 12 :].any():
        raise ValueError(f"it has {len(distortion)} distortion coefficients, more than its model takes.")
    return camera
