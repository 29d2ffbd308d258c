"""labelme's files, one for each picture. Shapes with one label and one group are one instrument."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from pydantic import Base64Bytes

from ..contour_edits import Pieces
from ..files import write_whole
from ..labels import name_key
from ..numbered_pictures import split_name
from .document import Document, Lenient
from .entries import Contents, Labelled, ReadOptions, Shape
from .polygons import left_out, pieces_from, pieces_in_box, place_of_picture, polygon_of


class _Shape(Lenient):
    label: str
    points: list[tuple[float, float]]
    group_id: int | None = None
    shape_type: str | None = None
    mask: Base64Bytes | None = None


class _Picture(Lenient):
    shapes: list[_Shape]
    imagePath: str = ""
    imageWidth: int | None = None
    imageHeight: int | None = None


def read(document: Document, options: ReadOptions) -> Contents | None:
    if not document.has_keys("shapes"):
        return None
    picture, contents, skipped = document.parsed(_Picture, "labelme"), Contents(), []
    video, frame = place_of_picture(
        document.path, picture.imagePath if split_name(picture.imagePath) else document.path.name
    )
    size = (picture.imageWidth, picture.imageHeight) if picture.imageWidth and picture.imageHeight else None
    ungrouped = Counter[str]()
    for shape in picture.shapes:
        if pieces := _pieces(document, shape):
            ungrouped[shape.label] += shape.group_id is None
            instance = -ungrouped[shape.label] if shape.group_id is None else shape.group_id
            contents.shapes.append(Shape(shape.label, instance, frame, pieces, size, video))
        else:
            skipped.append(shape.shape_type or "polygon")
    contents.notes += left_out(skipped)
    return contents


def write(folder: Path, videos: Sequence[Labelled]) -> None:
    for video in videos:
        for frame, shapes in groupby(video.shapes, lambda shape: shape.frame):
            polygons = [
                {
                    "label": one.label,
                    "points": polygon_of(piece),
                    "group_id": one.instance,
                    "shape_type": "polygon",
                    "flags": {},
                }
                for one in shapes
                for piece in one.pieces
            ]
            name, (width, height) = video.picture_name(frame), video.size
            picture = {"imagePath": name, "imageData": None, "imageHeight": height, "imageWidth": width}
            content: dict[str, object] = {"version": "5.0.0", "flags": {}, "shapes": polygons, **picture}
            write_whole((folder / name).with_suffix(".json"), json.dumps(content).encode())


def _pieces(document: Document, shape: _Shape) -> Pieces:
    if name_key(shape.shape_type or "polygon") == "polygon":
        return pieces_from(document.path, shape.points)
    if not (shape.mask and shape.points):
        return ()
    mask = cv2.imdecode(np.frombuffer(shape.mask, np.uint8), cv2.IMREAD_GRAYSCALE)
    if mask is None:
        raise document.error(f"the mask of “{shape.label}” is damaged.")
    return pieces_in_box(mask > 0, *map(int, shape.points[0]))
