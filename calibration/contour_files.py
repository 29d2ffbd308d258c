"""The contours that a calibration job names, in any format that can be imported."""

from pathlib import Path

from ..core.contour_edits import Outlines, Pieces
from ..core.errors import UserError
from ..core.formats import NotLabels, read_labels
from ..core.formats.entries import Shape
from ..core.importing.reading import label_files
from ..core.importing.storing_contours import fitted
from ..core.labels import name_key
from ..core.words import listed


def read_outlines(path: Path, size: tuple[int, int], tool: str | None) -> Outlines:
    """Where several instruments are outlined, the one with the tracked tool's name. In masks, all that is marked."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Check the path to the contours.")
    shapes: list[Shape] = []
    for file, is_in_folder in label_files([path]):
        try:
            shapes += read_labels(file)[1].shapes
        except NotLabels:
            if not is_in_folder:
                raise
    if len(videos := sorted({shape.video for shape in shapes})) > 1:
        raise UserError(f"{path} has contours of several videos: {listed(videos)}. Give each recording its own.")
    names = sorted({shape.label for shape in shapes if not shape.label.startswith("Class ")})
    if len(names) > 1:
        shapes = [shape for shape in shapes if name_key(shape.label) == name_key(tool or "")]
        if not shapes:
            raise UserError(f"{path} outlines {listed(names)}. Give the tracked one the tool's name, “{tool}”.")
    outlines: dict[int, Pieces] = {}
    for shape in shapes:
        outlines[shape.frame] = outlines.get(shape.frame, ()) + fitted(path, shape, size, (0, 0, *size))
    return outlines
