"""Masks, each named by its frame's number: binary, or with a value for each class or each instance."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from ..contour_edits import Outlines
from ..files import natural_order
from ..numbered_pictures import pictures_in
from ..pictures import write_png
from ..raster import mask_of, pieces_of
from .document import Document
from .entries import Contents, Labelled, ReadOptions, Shape
from .mask_pictures import WHOLE, holds_masks, name_of, values_in
from .numbers import number_in
from .polygons import place_of_picture
from .table import read_table, write_table
from .text import read_text

NAMES_FILE = "names.csv"
_COLUMNS = ("video", "value", "name")


def read(document: Document, options: ReadOptions) -> Contents | None:
    path = document.path
    if not document.is_pictures or not (holds_masks(path) if path.is_dir() else values_in(path) is not None):
        return None
    folder = path if path.is_dir() else path.parent
    shapes, names, seen = [], _names(folder / NAMES_FILE), dict[tuple[str, int], str]()
    for name in sorted(pictures_in(folder), key=natural_order) if path.is_dir() else [path.name]:
        (video, frame), values = place_of_picture(folder, name), values_in(folder / name)
        if values is None or seen.setdefault((video, frame), name) != name:
            raise document.error(f"{name} is {'no mask' if values is None else f'a second mask of frame {frame}'}.")
        for value in np.unique(values[values > 0]).tolist():
            label = names.get((video, value)) or names.get(("", value)) or name_of(value)
            shapes.append(
                Shape(label, value, frame, pieces_of(values == value), (values.shape[1], values.shape[0]), video)
            )
    if not names and len({shape.instance for shape in shapes}) == 1:
        shapes = [replace(shape, label="Instrument") for shape in shapes]
    return Contents(shapes=[shape for shape in shapes if shape.pieces], is_collection=True)


def write(folder: Path, videos: Sequence[Labelled]) -> None:
    _write(folder, videos, lambda shape: WHOLE)


def write_classes(folder: Path, videos: Sequence[Labelled]) -> None:
    names = sorted({shape.label for video in videos for shape in video.shapes})
    _write(folder, videos, lambda shape: names.index(shape.label) + 1)
    write_table(folder / NAMES_FILE, _COLUMNS[1:], enumerate(names, 1))


def write_instances(folder: Path, videos: Sequence[Labelled]) -> None:
    _write(folder, videos, lambda shape: shape.instance)
    rows = sorted({(video.name, shape.instance, shape.label) for video in videos for shape in video.shapes})
    write_table(folder / NAMES_FILE, _COLUMNS, rows)


def write_outlines(folder: Path, outlines: Outlines, size: tuple[int, int]) -> None:
    """Of one instrument in one video."""
    for frame, pieces in outlines.items():
        write_png(folder / f"{frame:06}.png", mask_of(pieces, size) * np.uint8(WHOLE))


def _write(folder: Path, videos: Sequence[Labelled], value_of: Callable[[Shape], int]) -> None:
    """Where two overlap, the later instrument is on top."""
    depth = np.min_scalar_type(max(value_of(shape) for video in videos for shape in video.shapes))
    for video in videos:
        for frame, shapes in groupby(video.shapes, lambda shape: shape.frame):
            values = np.zeros(video.size[::-1], depth)
            for shape in shapes:
                values[mask_of(shape.pieces, video.size)] = value_of(shape)
            write_png(folder / video.picture_name(frame), values)


def _names(path: Path) -> dict[tuple[str, int], str]:
    headings = {column: [column] for column in _COLUMNS}
    rows = read_table(path, read_text(path), headings, {"value", "name"}.issubset) if path.is_file() else None
    return {(row.text("video"), int(number_in(row, "value"))): row.text("name") for row in rows or ()}
