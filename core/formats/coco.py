"""COCO's instance annotations, as polygons or run lengths."""

import json
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pycocotools import mask as run_lengths
from pydantic import Field

from ..brushing import shape_of
from ..contour_edits import Pieces
from ..files import write_whole
from ..raster import mask_of, pieces_of
from .document import Document, Lenient
from .entries import Contents, Labelled, ReadOptions, Shape
from .polygons import LARGEST_SIDE, left_out, pieces_from, place_of_picture, polygon_of

_Side = Annotated[int, Field(gt=0, le=LARGEST_SIDE)]


class _Runs(Lenient):
    size: tuple[_Side, _Side]
    counts: list[Annotated[int, Field(ge=0, le=LARGEST_SIDE**2)]] | str


class _Image(Lenient):
    id: str
    file_name: str
    width: int = 0
    height: int = 0


class _Category(Lenient):
    id: str
    name: str


class _Attributes(Lenient):
    track_id: int | None = None


class _Annotation(Lenient):
    image_id: str
    category_id: str
    segmentation: list[list[float]] | list[float] | _Runs | None = None
    track_id: int | None = None
    attributes: _Attributes = _Attributes()


class _Coco(Lenient):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


def read(document: Document, options: ReadOptions) -> Contents | None:
    if not document.has_keys("images", "annotations"):
        return None
    coco, contents, skipped = document.parsed(_Coco, "COCO"), Contents(is_collection=True), []
    images, names = {one.id: one for one in coco.images}, {one.id: one.name for one in coco.categories}
    seen = Counter[tuple[str, str]]()
    for one in coco.annotations:
        if one.image_id not in images or one.category_id not in names:
            raise document.error(f"an annotation's image {one.image_id} or category {one.category_id} is not listed.")
        image, pieces = images[one.image_id], _pieces(document, one.segmentation)
        if not pieces:
            skipped.append("box")
            continue
        seen[one.image_id, one.category_id] += 1
        # With no track, the second grasper of each picture counts as one instrument.
        track = one.attributes.track_id if one.track_id is None else one.track_id
        instance = -seen[one.image_id, one.category_id] if track is None else track
        video, frame = place_of_picture(document.path, image.file_name)
        size = (image.width, image.height) if image.width > 0 < image.height else None
        contents.shapes.append(Shape(names[one.category_id], instance, frame, pieces, size, video))
    contents.notes += left_out(skipped)
    return contents


def write(path: Path, videos: Sequence[Labelled], all_as_runs: bool = False) -> None:
    """COCO's polygons have no holes, so a contour that has any goes as run lengths."""
    names = sorted({shape.label for video in videos for shape in video.shapes})
    images: dict[str, dict[str, Any]] = {}
    annotations: list[dict[str, Any]] = []
    for video in videos:
        for shape in video.shapes:
            name, (width, height) = video.picture_name(shape.frame), video.size
            image = images.setdefault(
                name, {"id": len(images) + 1, "file_name": name, "width": width, "height": height}
            )
            as_runs = all_as_runs or any(piece.holes for piece in shape.pieces)
            ids = {"id": len(annotations) + 1, "image_id": image["id"], "category_id": names.index(shape.label) + 1}
            form = _as_runs(shape.pieces, video.size) if as_runs else _as_polygons(shape.pieces)
            annotations.append({**ids, "track_id": shape.instance, "iscrowd": 0, **form})
    categories = [{"id": place, "name": name, "supercategory": "instrument"} for place, name in enumerate(names, 1)]
    coco = {
        "info": {},
        "licenses": [],
        "images": [*images.values()],
        "annotations": annotations,
        "categories": categories,
    }
    write_whole(path, json.dumps(coco).encode())


def write_rle(path: Path, videos: Sequence[Labelled]) -> None:
    write(path, videos, all_as_runs=True)


def _pieces(document: Document, form: list[list[float]] | list[float] | _Runs | None) -> Pieces:
    if not isinstance(form, _Runs):
        polygons = [form] if form and isinstance(form[0], float) else form or []
        return tuple(piece for polygon in polygons for piece in pieces_from(document.path, polygon))
    runs: Any = form.model_dump()
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # from its use of NumPy
            return pieces_of(
                run_lengths.decode(runs if isinstance(form.counts, str) else run_lengths.frPyObjects(runs, *form.size))
            )
    except ValueError:
        raise document.error("a mask's run lengths do not fit its size.") from None


def _as_polygons(pieces: Pieces) -> dict[str, Any]:
    polygons = [polygon_of(piece) for piece in pieces]
    points = np.concatenate(polygons)
    return {
        "segmentation": [np.ravel(polygon).tolist() for polygon in polygons],
        "area": round(shape_of(pieces).area, 2),
        "bbox": [*points.min(axis=0).tolist(), *np.ptp(points, axis=0).round(2).tolist()],
    }


def _as_runs(pieces: Pieces, size: tuple[int, int]) -> dict[str, Any]:
    runs: Any = run_lengths.encode(np.asfortranarray(mask_of(pieces, size), np.uint8))
    return {
        "segmentation": {"size": runs["size"], "counts": runs["counts"].decode()},
        "area": int(run_lengths.area(runs)),
        "bbox": run_lengths.toBbox(runs).tolist(),
    }
